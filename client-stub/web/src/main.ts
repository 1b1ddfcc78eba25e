// The entry point: checks what the browser can do, loads libtallyho, and starts the game.

import { App } from "./app";
import { Library } from "./binding/library";
import { Sockets } from "./binding/sockets";
import { Scene } from "./scene/scene";
import { FETCHING, NO_WEBASSEMBLY, NO_WEBGL, NOT_LOADED, PHONE, withCause } from "./ui/messages";
import { Notice, RELOAD } from "./ui/notice";

/** The module's file name, which the build fills in. */
declare const WASM_URL: string;

let app: App | null = null;
let scene: Scene | null = null;

const snakeCase = (name: string) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

/** `window.tallyho`, through which tests and the curious can read the game. */
const inspector = {
  player: () => app?.session?.client.player() ?? null,
  entities: () => app?.session?.client.entities() ?? [],
  movers: () => app?.session?.client.movers() ?? [],
  weapons: () => app?.session?.client.weapons() ?? [],
  hudItems: () => app?.session?.client.hudItems() ?? [],
  drawCalls: () => scene?.drawCalls ?? 0,
  stats() {
    const fields = Object.entries(app?.session?.client.stats() ?? {});
    return Object.fromEntries(fields.map(([name, value]) => [snakeCase(name), value]));
  },
};

function hasOnlyTouch(): boolean {
  return matchMedia("(pointer: coarse)").matches && !matchMedia("(any-pointer: fine)").matches;
}

async function start(): Promise<void> {
  const canvas = document.createElement("canvas");
  const notice = new Notice();
  document.body.append(canvas, notice.element);
  if (hasOnlyTouch()) return notice.show(PHONE);
  if (typeof WebAssembly === "undefined") return notice.show(NO_WEBASSEMBLY);
  try {
    scene = new Scene(canvas);
  } catch (error) {
    return notice.show(withCause(NO_WEBGL, error));
  }

  notice.showProgress(FETCHING, 0);
  const sockets = new Sockets();
  let library: Library;
  try {
    library = await Library.load(WASM_URL, sockets);
  } catch (error) {
    return notice.show(withCause(NOT_LOADED, error), RELOAD);
  }
  app = new App({ canvas, scene, library, sockets, notice });
  app.start();
}

Object.assign(window, { tallyho: inspector });
void start();
