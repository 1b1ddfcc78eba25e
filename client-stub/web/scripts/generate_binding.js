// Writes src/binding/tallyho.ts from tallyho.h: its constants, its structs with their wasm32
// layouts, and its functions. The header is the one source, so the result is not committed.

import { readFileSync, writeFileSync } from "node:fs";

const HEADER = new URL("../../c_api/tallyho.h", import.meta.url);
const OUTPUT = new URL("../src/binding/tallyho.ts", import.meta.url);

/** Names that the DOM has taken. */
const RENAMED = { event: "GameEvent" };

const camelCase = (name) => name.replace(/_(\w)/g, (_, letter) => letter.toUpperCase());
const typeName = (name) => RENAMED[name] ?? camelCase(`_${name}`);
const alignUp = (offset, alignment) => Math.ceil(offset / alignment) * alignment;

function scalar(bytes, accessor) {
  return {
    bytes,
    alignment: bytes,
    name: "number",
    read: (at) => `view.get${accessor}(${at}, true)`,
    write: (at, value) => `view.set${accessor}(${at}, ${value}, true)`,
  };
}

/** How each C type is laid out, read and written. A struct joins these once it is declared. */
const types = new Map([
  ["uint32_t", scalar(4, "Uint32")],
  ["int32_t", scalar(4, "Int32")],
  ["float", scalar(4, "Float32")],
  ["double", scalar(8, "Float64")],
  ["const char*", scalar(4, "Uint32")],
  ["uint64_t", {
    bytes: 8,
    alignment: 8,
    name: "number",
    read: (at) => `Number(view.getBigUint64(${at}, true))`,
  }],
]);

function arrayType(element, bytes) {
  const [name, reader] = { char: ["string", "readText"], uint8_t: ["Uint8Array", "readBytes"] }[
    element
  ];
  return { bytes, alignment: 1, name, read: (at) => `${reader}(view, ${at}, ${bytes})` };
}

function parseConstants(header) {
  const found = header.matchAll(/\bTALLYHO_(\w+) = (-?\w+)/g);
  return new Map([...found].map(([, name, value]) => [name, Number(value)]));
}

function parseFields(body, constants) {
  return body.split(";").slice(0, -1).flatMap((declaration) => {
    const [, element, declarators] = declaration.trim().match(/^((?:const )?\w+\*?) (.*)$/s);
    return declarators.split(",").map((declarator) => {
      const [, name, length] = declarator.trim().match(/^(\w+)(?:\[(?:TALLYHO_)?(\w+)\])?$/);
      const type = length
        ? arrayType(element, constants.get(length) ?? Number(length))
        : types.get(element);
      if (!type) throw new Error(`tallyho.h: ${name} has the unknown type ${element}`);
      return { name: camelCase(name), type };
    });
  });
}

function declareStruct(name, fields) {
  let end = 0;
  const placed = fields.map((field) => {
    const offset = alignUp(end, field.type.alignment);
    end = offset + field.type.bytes;
    return { ...field, at: `at + ${offset}` };
  }).filter((field) => field.name !== "size");
  const alignment = Math.max(...fields.map((field) => field.type.alignment));
  const bytes = alignUp(end, alignment);
  const writable = placed.every((field) => field.type.write);
  const [type, layout] = [typeName(name), `${name.toUpperCase()}_LAYOUT`];
  types.set(`tallyho_${name}`, {
    bytes,
    alignment,
    name: type,
    read: (at) => `${layout}.read(view, ${at})`,
  });
  const writer = [
    "  write(view, at, value) {",
    ...placed.map((field) => `    ${field.type.write?.(field.at, `value.${field.name}`)};`),
    "  },",
  ];
  return [
    `export interface ${type} {`,
    ...placed.map((field) => `  ${field.name}: ${field.type.name};`),
    "}",
    `export const ${layout}: ${writable ? "WritableLayout" : "Layout"}<${type}> = {`,
    `  bytes: ${bytes},`,
    "  read: (view, at) => ({",
    ...placed.map((field) => `    ${field.name}: ${field.type.read(field.at)},`),
    "  }),",
    ...(writable ? writer : []),
    "};",
    "",
  ];
}

/** WebAssembly passes a 64-bit handle as a bigint, and all else, pointers too, as a number. */
function declareFunction([, name, parameters]) {
  const declared = parameters === "void" ? [] : parameters.split(",").map((parameter) => {
    const [, type, label] = parameter.trim().match(/^(.*) (\w+)(?:\[\d+\])?$/s);
    return `${camelCase(label)}: ${/^tallyho_(client|query)$/.test(type) ? "bigint" : "number"}`;
  });
  return `  ${name}(${declared.join(", ")}): number;`;
}

const header = readFileSync(HEADER, "utf8").replace(/\/\*.*?\*\//gs, "");
const constants = parseConstants(header);
const structs = [...header.matchAll(/typedef struct tallyho_(\w+) \{(.*?)\}/gs)];
const functions = [...header.matchAll(/^TALLYHO_API [\w* ]+ (tallyho_\w+)\((.*?)\);/gms)];

writeFileSync(OUTPUT, [
  "// Generated from tallyho.h, which describes every name. Do not edit.",
  "",
  'import { type Layout, type WritableLayout, readBytes, readText } from "./layout";',
  "",
  ...[...constants].map(([name, value]) => `export const ${name} = ${value};`),
  "",
  ...structs.flatMap(([, name, body]) => declareStruct(name, parseFields(body, constants))),
  "export interface Functions {",
  ...functions.map(declareFunction),
  "}",
  "",
].join("\n"));
