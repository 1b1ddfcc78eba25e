// Making elements, and changing them only when a value differs, so that an idle HUD costs no
// layout. Strings always become text nodes, never markup.

export type Child = Node | string;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className = "",
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

export const div = (className: string, ...children: Child[]) =>
  element("div", className, ...children);

export const span = (className: string, ...children: Child[]) =>
  element("span", className, ...children);

export function button(className: string, onClick: () => void, ...children: Child[]) {
  const made = element("button", className, ...children);
  made.type = "button";
  made.addEventListener("click", onClick);
  return made;
}

export function input(properties: Partial<HTMLInputElement>): HTMLInputElement {
  const made = element("input");
  Object.assign(made, properties);
  return made;
}

export function setText(node: Node, text: string): void {
  if (node.textContent !== text) node.textContent = text;
}

export function setShown(target: HTMLElement, shown: boolean): void {
  if (target.hidden === shown) target.hidden = !shown;
}

export function setClass(target: HTMLElement, className: string): void {
  if (target.className !== className) target.className = className;
}

/** Reading a style back serialises it, which costs as much as writing it. */
const writtenStyles = new WeakMap<Element, Record<string, string>>();

export function setStyle(target: HTMLElement, property: string, value: string): void {
  let written = writtenStyles.get(target);
  if (!written) writtenStyles.set(target, (written = {}));
  if (written[property] !== value) target.style.setProperty(property, (written[property] = value));
}

/** Sets a custom property to a share from 0 to 1, in steps about as fine as can be seen. */
export function setShare(target: HTMLElement, property: string, share: number): void {
  setStyle(target, property, (share > 0 ? Math.min(share, 1) : 0).toFixed(2));
}

const contentKeys = new WeakMap<Element, string>();

/** Builds the children anew only when `key` differs from the last call's. */
export function setChildren(target: Element, key: string, build: () => Child[]): void {
  if (contentKeys.get(target) === key) return;
  contentKeys.set(target, key);
  target.replaceChildren(...build());
}
