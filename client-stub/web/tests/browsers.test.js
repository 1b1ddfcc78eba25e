// Browsers that lack something, or take it away.

import assert from "node:assert/strict";
import { suite } from "./harness/suite.js";
import { eventually } from "./harness/wait.js";

const PHONE = { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true };

suite("a browser that cannot play", (test) => {
  test("is told so on a phone, within its width", { profile: PHONE }, async ({ server, tab }) => {
    await tab.page.goto(server.link);
    await tab.sees(".notice", "needs a keyboard and a mouse");
    const card = await tab.page.locator(".notice .card").boundingBox();
    assert.ok(card.x >= 0 && card.x + card.width <= PHONE.viewport.width);
  });

  const lacks = {
    "no WebGL 2": () => (HTMLCanvasElement.prototype.getContext = () => null),
    "no WebAssembly": () => delete window.WebAssembly,
  };
  for (const [lack, remove] of Object.entries(lacks)) {
    test(`is told that it has ${lack}`, {}, async ({ server, tab }) => {
      await tab.page.addInitScript(remove);
      await tab.page.goto(`${server.link}?name=ada`);
      await tab.sees(".notice", `This browser has ${lack}`);
      assert.equal(await tab.player(), null);
    });
  }

  test("is told while the game loads, and if it fails to", {}, async ({ server, tab }) => {
    const requested = new Promise((resolve) => tab.page.route("**/*.wasm", resolve));
    await tab.page.goto(server.link);
    await tab.sees(".notice", "Loading");
    await (await requested).abort();
    await tab.sees(".notice", "The game did not load");
  });
});

suite("a browser that can play", (test) => {
  test("does so without storage, and says what that costs", {}, async ({ tab }) => {
    await tab.page.addInitScript(() => Object.defineProperty(window, "localStorage", {
      get() {
        throw new DOMException("Access is denied", "SecurityError");
      },
    }));
    await tab.join("name=ada&team=red");
    await tab.press("KeyT");
    await tab.sees(".chat", "will not be kept");
  });

  test("does so with damaged preferences, and lets go of keys on blur", {}, async ({ tab }) => {
    await tab.page.addInitScript(() => localStorage.setItem("tallyho.preferences", JSON.stringify({
      quality: "low", sensitivity: "x", team: 99, bindings: { forward: "ControlLeft" },
    })));
    await tab.join("name=ada&team=spectator");
    await tab.page.keyboard.down("KeyW");
    await tab.until("movement", ({ velocity }) => velocity.x !== 0);
    await tab.page.evaluate(() => window.dispatchEvent(new Event("blur")));
    await tab.until("a stop", ({ velocity }) => velocity.x === 0);
  });

  test("carries on once a lost WebGL context is restored", {}, async ({ server, tab }) => {
    await tab.join("name=ada&team=red");
    const context = await tab.page.evaluateHandle(() =>
      document.querySelector("canvas").getContext("webgl2"));
    const extension = await context.evaluateHandle((gl) => gl.getExtension("WEBGL_lose_context"));
    await extension.evaluate((loser) => loser.loseContext());
    await tab.sees(".notice", "The graphics were interrupted");
    await extension.evaluate((loser) => loser.restoreContext());
    await tab.playing();
    assert.ok(await server.standing("ada"));

    // This callback runs after the game's, while the frame is still in the drawing buffer.
    await eventually("a picture", () => context.evaluate((gl) => new Promise((resolve) => {
      requestAnimationFrame(() => {
        const pixel = new Uint8Array(4);
        gl.readPixels(4, 4, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
        resolve(pixel[0] + pixel[1] + pixel[2] > 0);
      });
    })));
  });
});
