// The commands that concern the whole server: say, map and drain.

import { clearOnceSent, command, toast } from "./commands.js";
import { byId, find } from "./dom.js";

/** @import {Scene} from "./api.js" */

/** @param {() => void} onDrain */
export function wireAdmin(onDrain) {
  const [say, changeMap, drain] = ["say", "change-map", "drain"].map(byId);
  say.onsubmit = (event) => {
    event.preventDefault();
    const input = find("say-text", HTMLInputElement);
    clearOnceSent(input, command(say, "say", { text: input.value }));
  };
  changeMap.onclick = () => {
    const map = find("maps", HTMLSelectElement).value;
    if (changeMap.ariaBusy || !confirm(`End this match, and start one on ${map}?`)) return;
    toast(`Loading ${map}…`, "");
    command(changeMap, "map", { map });
  };
  drain.onclick = async () => {
    if (drain.ariaBusy || !confirm("Refuse new players, and shut down after this match?")) return;
    if (await command(drain, "drain", {})) onDrain();
  };
}

/** The list of maps. It leaves the admin's choice alone until the map or the rotation changes. */
export class RotationList {
  #shown = "";

  /** @param {Scene} scene */
  show({ rotation, rotation_entry: current }) {
    const key = JSON.stringify([rotation, current]);
    if (key === this.#shown) return;
    this.#shown = key;
    // A new rotation need not hold the map that is being played.
    const options = [...new Set([...rotation, current])].map((map) =>
      new Option(map === current ? `${map} (now)` : map, map, false, map === current));
    find("maps", HTMLSelectElement).replaceChildren(...options);
  }
}
