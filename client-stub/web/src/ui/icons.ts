// The icons: one filled path each, on a grid of 24, in the colour of the text around them.

const PATHS = {
  chicken: "M14 4.2a1.4 1.4 0 0 1 2.2-1.7 1.4 1.4 0 0 1 2.4 1.4A3.3 3.3 0 0 1 20 6l2.8 1.4L20 " +
    "8.6V12a7.5 7.5 0 0 1-6 7v2h2v1.5h-3.6v-3.3h-1.8v3.3H7V21h2v-2.2C5 17.8 2.4 14 2 " +
    "6.5c2.2.2 3.6 1.6 4.6 3.8 2.6 1.4 6.4.6 6.4-3 0-1.2.3-2.3 1-3.1zM17 5.8a.9.9 0 1 0 0" +
    " 1.8.9.9 0 0 0 0-1.8z",
  fox: "M2 2l7 5h6l7-5 1 11-11 9.5L1 13zM6 11.5l1.5 2.7H10zM18 11.5l-4 2.7h2.5zM10.3 " +
    "17.5l1.7 2 1.7-2z",
  coop: "M12 2l11 9.5h-3V22h-5v-6a3 3 0 0 0-6 0v6H4V11.5H1zM12 7a1.6 1.6 0 1 0 0 3.2A1.6 1.6 " +
    "0 0 0 12 7z",
  soldier: "M12 2l9 6v4.5l-9-6-9 6V8zM12 11l9 6v4.5l-9-6-9 6V17z",
  medic: "M8.5 2.5h7v6h6v7h-6v6h-7v-6h-6v-7h6z",
  rifle: "M0 9.5h5l1-1h3V7h5v1.5h5v1h2V8h1v1.5h2V11h-5v1.2h-4.5l1 4.5-2.5.6-1.2-4.6h-1.6L9 " +
    "16.5H6.8l.8-4H5L0 15z",
  shotgun: "M0 10.5l6-1.5h18v1.4H11v.6h13v1.4h-4V14h-7v-1.4H9l-1 2H6l.3-1.6L0 16z",
  launcher: "M0 7l3 1h15l1-1h2l3 3.5-3 3.5h-2l-1-1h-3v4h-2v-4h-2.5l-1 5h-2.3l.8-5H3l-3 1zM10 " +
    "5.5h3V8h-3z",
  flag: "M4 2h2.4v20H4zM7.4 3H22l-4 5 4 5H7.4z",
  crate: "M3 3h18v18H3zM7.5 5.5l11 11v-11zM5.5 7.5v11h11z",
  ball: "M12 2a10 10 0 1 0 0 20 10 10 0 0 0 0-20zM12 7.5l-4.3 3.1 1.7 5h5.2l1.7-5z",
  place: "M12 2l10 10-10 10L2 12zM12 8l-4 4 4 4 4-4z",
  grenade: "M9 2h6c3.5 1 6 5 6 10h-1.8c-.3-3.6-1.8-6.5-4.2-7.8V7H9zM12 8a7 7 0 1 0 0 14.5A7 7 0 " +
    "0 0 12 8zM6.5 14.5h11V16h-11z",
  pack: "M8 3h8v3h4a2 2 0 0 1 2 2v11a2 2 0 0 1-2 2H4a2 2 0 0 1-2-2V8a2 2 0 0 1 2-2h4zM10 " +
    "4.7V6h4V4.7zM10.5 9v3h-3v3h3v3h3v-3h3v-3h-3V9z",
  revive: "M12 22C5 17 1.5 13 1.5 8.5A5.5 5.5 0 0 1 12 6a5.5 5.5 0 0 1 10.5 2.5C22.5 13 19 17 " +
    "12 22zM13.5 8L8 14h3.2l-.7 4.5L16 12h-3.2z",
  jump: "M12 2l8 9h-5v6H9v-6H4zM5 19.5h14V22H5z",
  fly: "M23 3c0 3-1.5 5-4.5 6.2l2.5.3c-1 2.5-3 4-6 4.5l2.2.8C15 17.5 11.5 18.5 7 18l-3 3.5L2" +
    " 20C5 10 11 4.5 23 3z",
  down: "M12 2a9 9 0 0 0-5 16.5V22h2.5v-2.5h1.3V22h2.4v-2.5h1.3V22H17v-3.5A9 9 0 0 0 12 " +
    "2zM8.3 9.5a2.2 2.2 0 1 0 0 4.4 2.2 2.2 0 0 0 0-4.4zM15.7 9.5a2.2 2.2 0 1 0 0 4.4 2.2" +
    " 2.2 0 0 0 0-4.4z",
  star: "M12 1.5l3.2 6.8 7.3 1-5.4 5.1 1.4 7.4-6.5-3.6-6.5 3.6 1.4-7.4L1.5 9.3l7.3-1z",
  play: "M6 3l15 9-15 9z",
  pause: "M5 3h5v18H5zM14 3h5v18h-5z",
};

export type IconName = keyof typeof PATHS;

const SVG = "http://www.w3.org/2000/svg";

export function icon(name: IconName): SVGElement {
  const path = document.createElementNS(SVG, "path");
  path.setAttribute("d", PATHS[name]);
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("class", `icon icon-${name}`);
  svg.setAttribute("aria-hidden", "true");
  svg.append(path);
  return svg;
}
