// A suite of tests that share one Chromium. Each gets its own server and its own browser profile.

import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import { launchBrowser, newProfile, Tab } from "./browser.js";
import { BASES, COURSE, LOOKOUT, PEN } from "./levels.js";
import { Server } from "./server.js";

const SERVER_DEFAULTS = {
  files: { "pen.map": PEN, "course.map": COURSE, "lookout.map": LOOKOUT, "bases.map": BASES },
  settings: { "server.maps": "pen.map", "animals.foxes": 0, "animals.chickens": 0 },
};

async function runTest(browser, { settings, files, flags, profile: profileOptions }, body) {
  const server = new Server();
  const options = {
    flags,
    files: { ...SERVER_DEFAULTS.files, ...files },
    settings: { ...SERVER_DEFAULTS.settings, ...settings },
  };
  const tabs = [];
  let profile;
  try {
    await server.start(options);
    profile = await newProfile(browser, server.link, profileOptions);
    const openTab = async () => tabs[tabs.push(new Tab(await profile.newPage(), server.link)) - 1];
    // At the same address, so that an open page can come back.
    const restart = (changes) =>
      server.start({ ...options, ...changes, web: new URL(server.link).host });
    await body({ server, tab: await openTab(), openTab, restart });
    assert.deepEqual(tabs.flatMap((tab) => tab.faults), []);
  } finally {
    await profile?.close();
    await server.close();
  }
}

/**
 * `declare` is given `test(name, {settings, files, flags, profile}, body)`. A tab's fault fails its
 * test.
 */
export function suite(title, declare) {
  describe(title, () => {
    let browser;
    before(async () => (browser = await launchBrowser()));
    after(() => browser?.close());
    declare((name, options, body) => it(name, () => runTest(browser, options, body)));
  });
}
