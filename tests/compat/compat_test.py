"""Holds the build in $BUILD to what the release in $RELEASE promised, with both sets of programs.

Programs that were written against the release keep working, and what it stored opens whole.
"""

import json
import os
import re
import shutil
import tempfile
import tomllib
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from programs import Server, Version, run, wait_for

RELEASE = Path(os.environ["RELEASE"])
SOURCE = RELEASE / "source"
EXAMPLES = RELEASE / "prefix/share/tallyho/examples"
OLD = Version(RELEASE / "prefix", RELEASE / "prefix/include/tallyho.h")
NEW = Version(Path(os.environ["BUILD"]).resolve(),
              Path(__file__).parents[2] / "client-stub/c_api/tallyho.h")
BAD_LINK = ("--latency", "150", "--jitter", "30", "--loss", "5")


def without_additions(new, old):
    """`new`, less the keys that `old` lacks: a later release may add those."""
    if isinstance(new, dict) and isinstance(old, dict):
        return {key: without_additions(new[key], old[key]) for key in old if key in new}
    if isinstance(new, list) and isinstance(old, list) and len(new) == len(old):
        return [without_additions(*pair) for pair in zip(new, old)]
    return new


def key_paths(value, path=""):
    """Every key in a JSON value, such as `.players[].name`."""
    if isinstance(value, list):
        return set().union(*(key_paths(item, path + "[]") for item in value))
    if isinstance(value, dict):
        return {path}.union(*(key_paths(item, f"{path}.{key}") for key, item in value.items()))
    return {path}


def flags_of(program, *command):
    """Each flag of a program and its subcommands, such as `db export --account`."""
    text = run(program, *command, "--help")
    flags = {" ".join([*command, flag]) for flag in re.findall(r"^  (?:-h,)?(--\S+)", text, re.M)}
    for name in re.findall(r"^  (\w+)", text.partition("Subcommands:")[2], re.M):
        flags |= flags_of(program, *command, name)
    return flags


class Compat(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def assert_kept(self, old, new):
        self.assertTrue(old)
        self.assertEqual(without_additions(new, old), old)

    def assert_none_missing(self, old, new):
        self.assertGreater(len(old), 5)
        self.assertEqual(old - new, set())


class Wire(Compat):
    def test_its_client_predicts_our_server(self):
        with Server(NEW, self.folder) as server:
            result = OLD.play(server, "replay", EXAMPLES / "tour.csv", *BAD_LINK)
        self.assertEqual(result["mispredictions"], 0)
        self.assertGreater(result["ticks_compared"], 500)

    def test_its_bots_play_beside_ours_through_map_changes(self):
        with Server(NEW, self.folder, "--map", f"farm,{SOURCE}/tests/scenarios/yard.map",
                    "--set", "match.time_limit_ms=2000",
                    "--set", "match.scoreboard_ms=0") as server:
            server.add_bots(NEW, 4)
            result = OLD.play(server, "bots", "--count", "8", "--behaviour", "play",
                              "--seconds", "10", *BAD_LINK)
        self.assertEqual((result["connected"], result["dropped"], result["mispredictions"]),
                         (8, 0, 0))
        self.assertGreater(result["corrections_by_cause"]["map_change"], 0)

    def test_its_client_plays_with_the_servers_own_bots(self):
        with Server(NEW, self.folder, "--bots", "8") as server:
            result = OLD.play(server, "bots", "--count", "2", "--behaviour", "play",
                              "--seconds", "2")
        self.assertEqual((result["connected"], result["dropped"], result["mispredictions"]),
                         (2, 0, 0))

    def test_its_client_rides_a_lift_and_swims_corrected_but_not_blamed(self):
        def box(low, high, texture):
            (x, y, z), (X, Y, Z) = low, high
            sides = [((x, y, z), (x, Y, z), (x, y, Z)), ((X, y, z), (X, y, Z), (X, Y, z)),
                     ((x, y, z), (x, y, Z), (X, y, z)), ((x, Y, z), (X, Y, z), (x, Y, Z)),
                     ((x, y, z), (X, y, z), (x, Y, z)), ((x, y, Z), (x, Y, Z), (X, y, Z))]
            return "{\n" + "".join(
                "".join("( %d %d %d ) " % point for point in side) + f"{texture} 0 0 0 1 1\n"
                for side in sides) + "}\n"
        (self.folder / "shaft.map").write_text(
            '{\n"classname" "worldspawn"\n' + box((-512, -512, -16), (512, 512, 0), "floor")
            + box((-256, -256, 100), (256, 256, 400), "*water") + "}\n"
            + '{\n"classname" "func_plat"\n"height" "128"\n'
            + box((-64, -64, 128), (64, 64, 136), "lift") + "}\n"
            + '{\n"classname" "info_player_deathmatch"\n"origin" "0 0 40"\n}\n')
        (self.folder / "stand.csv").write_text("ticks\n128\n")
        with Server(NEW, self.folder, "--map", "shaft.map") as server:
            old, new = (version.play(server, "replay", self.folder / "stand.csv", *BAD_LINK)
                        for version in (OLD, NEW))
        self.assertEqual((old["mispredictions"], new["mispredictions"]), (0, 0))
        self.assertGreater(old["corrections"], 20)

    def test_its_client_plays_through_a_change_of_settings_corrected_but_not_blamed(self):
        with Server(NEW, self.folder) as server, ThreadPoolExecutor() as pool:
            playing = pool.submit(OLD.play, server, "bots", "--count", "2", "--seconds", "4")
            server.logged(r"Join: (1) ")
            NEW.admin(server, "set", "movement.speed", "400")
            result = playing.result()
        self.assertEqual((result["dropped"], result["mispredictions"]), (0, 0))
        self.assertGreater(result["corrections"], 20)

    def test_our_client_plays_on_its_server(self):
        with Server(OLD, self.folder) as server:
            result = NEW.play(server, "bots", "--count", "4", "--seconds", "3", *BAD_LINK)
        self.assertEqual((result["connected"], result["mispredictions"]), (4, 0))


class Library(Compat):
    def walk(self, *command):
        with Server(NEW, self.folder) as server:
            server.add_bots(NEW, 3)
            printed = run(*command, server.address, LD_LIBRARY_PATH=str(NEW.libraries))
        self.assertIn("other players", printed)
        return printed

    def compile(self, source, header, library):
        program = self.folder / "program"
        run("cc", "-std=c99", "-Wall", "-Werror", source, f"-I{header.parent}", f"-L{library}",
            "-ltallyho", "-o", program)
        return program

    def test_its_c_example_runs_on_our_library_without_being_rebuilt(self):
        program = self.compile(EXAMPLES / "c/walk.c", OLD.header, OLD.libraries)
        self.assertIn(str(NEW.libraries), run("ldd", program, LD_LIBRARY_PATH=str(NEW.libraries)))
        self.walk(program)

    def test_its_c_example_builds_with_our_header(self):
        self.walk(self.compile(EXAMPLES / "c/walk.c", NEW.header, NEW.libraries))

    def test_its_csharp_example_runs_on_our_library(self):
        run("mcs", f"-out:{self.folder}/Walk.exe", *EXAMPLES.glob("csharp/*.cs"))
        self.assertIn(" 0 mispredictions", self.walk("mono", self.folder / "Walk.exe"))

    def test_its_constants_keep_their_values(self):
        constants = re.findall(r"(TALLYHO_\w+) = (-?\w+)", OLD.header.read_text())
        self.assertGreater(len(constants), 50)
        source = self.folder / "constants.c"
        source.write_text("#include <tallyho.h>\nint main(void) {}\n" + "".join(
            f'_Static_assert({name} == {value}, "{name}");\n' for name, value in constants))
        self.compile(source, NEW.header, NEW.libraries)

    def test_its_symbols_are_exported(self):
        def symbols(version):
            listing = run("nm", "-D", "--defined-only", version.libraries / "libtallyho.so.1")
            return set(re.findall(r" T (\S+)", listing))
        self.assert_none_missing(symbols(OLD), symbols(NEW))


class Interfaces(Compat):
    def test_its_flags_are_taken(self):
        self.assert_none_missing(flags_of(OLD.server), flags_of(NEW.server))
        self.assert_none_missing(flags_of(OLD.client), flags_of(NEW.client))

    def test_its_metrics_and_json_keys_are_there(self):
        def names(version):
            with Server(version, self.folder) as server:
                server.add_bots(OLD, 1)
                OLD.admin(server, "ban", "203.0.113.7")
                documents = {path: json.loads(server.get(f"/api/v1/{path}"))
                             for path in ("status", "admin/status", "admin/bans")}
                documents["bots"] = version.play(server, "bots", "--count", "1", "--seconds", "1")
                # These have a key only for what has happened.
                del documents["bots"]["corrections_by_cause"]
                documents["check"] = json.loads(run(version.server, "check", "farm", "--json"))
                samples = re.findall(r"^([^#\s]\S*) ", server.get("/metrics"), re.M)
            return key_paths(documents) | {name.partition("{version=")[0] for name in samples}
        self.assert_none_missing(names(OLD), names(NEW))

    def test_its_scenarios_play_out_the_same(self):
        scenarios = sorted(SOURCE.glob("tests/scenarios/*.toml"))
        self.assertTrue(scenarios)
        for scenario in scenarios:
            old, new = (run(version.server, "simulate", scenario).splitlines()
                        for version in (OLD, NEW))
            self.assertEqual(len(new), len(old))
            for old_tick, new_tick in zip(old, new):
                self.assert_kept(json.loads(old_tick), json.loads(new_tick))


class StoredFiles(Compat):
    """One run of the release's server leaves the files that all of these open."""

    @classmethod
    def setUpClass(cls):
        cls.stored = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.studio_key = run(OLD.server, "keygen", cls.stored / "signing.key").strip()
        (cls.stored / "stand.csv").write_text("ticks\n64\n")
        (cls.stored / "config.toml").write_text(run(
            OLD.server, "serve", "--print-config", "--config", SOURCE / "deploy/config/fast.toml",
            "--set", "server.name=Ferme d'été", "--set", f"auth.token_keys={cls.studio_key}",
            "--set", "net.exempt_ranges=10.0.0.0/8", "--set", "combat.rifle_damage=50"))
        with Server(OLD, cls.stored, "--config", "config.toml", "--record", "match.rec") as server:
            cls.server_key = server.logged(r"server key (\w+)\n")
            server.add_bots(OLD, 12)
            OLD.play(server, "replay", cls.stored / "stand.csv", "--name", "Zoë",
                     "--identity", cls.stored / "identity.key")
            OLD.admin(server, "say", "¡Hola!")
            OLD.admin(server, "ban", "203.0.113.0/24", "--reason", "flooding")
            OLD.admin(server, "ban", "token:1042", "--minutes", "600")
            wait_for(lambda: sum(json.loads(server.get("/api/v1/status"))["teams"].values()) > 0)

    def setUp(self):
        super().setUp()
        shutil.copytree(self.stored, self.folder, dirs_exist_ok=True)

    def both(self, *arguments):
        return (run(version.server, *arguments, cwd=self.folder) for version in (OLD, NEW))

    def test_its_config_and_its_defaults_give_the_same_settings(self):
        for flags in ((), ("--config", "config.toml")):
            self.assert_kept(*map(tomllib.loads, self.both("serve", "--print-config", *flags)))

    def test_its_database_opens_whole_and_stays_whole(self):
        old, new = map(json.loads, self.both("db", "export"))
        self.assertGreater(sum(profile["score"] for profile in old["profiles"]), 0)
        self.assertEqual(len(old["bans"]), 2)
        self.assert_kept(old, new)
        with Server(NEW, self.folder) as server:
            self.assert_kept(old["bans"], OLD.admin(server, "bans")["bans"])
        self.assert_kept(old, json.loads(run(NEW.server, "db", "export", cwd=self.folder)))

    def test_its_backup_restores_whole(self):
        run(OLD.server, "db", "backup", "backup.db", cwd=self.folder)
        run(NEW.server, "db", "restore", "backup.db", "--db", "restored.db", cwd=self.folder)
        exports = [run(version.server, "db", "export", *flags, cwd=self.folder)
                   for version, flags in ((OLD, ()), (NEW, ("--db", "restored.db")))]
        self.assertEqual(*exports)

    def test_its_server_goes_on_with_a_database_that_ours_has_upgraded(self):
        def profile():
            profiles = json.loads(run(NEW.server, "db", "export", cwd=self.folder))["profiles"]
            return next(one for one in profiles if one["name"] == "climber")
        (self.folder / "gift.lua").write_text(
            'tallyho.on("joined", function(e) e.player:add_xp("climbing", 7) end)')
        replay = ("replay", self.folder / "stand.csv", "--name", "climber",
                  "--identity", self.folder / "climber.key")
        with Server(OLD, self.folder) as running:
            with Server(NEW, self.folder, "--set", "scripts.plugins=gift.lua",
                        "--set", "skills.climbing.title=Climbing") as server:
                NEW.play(server, *replay)
            OLD.admin(running, "ban", "203.0.113.9")
            OLD.play(running, *replay)
        with Server(OLD, self.folder) as restarted:
            OLD.play(restarted, *replay)
            self.assertIn("203.0.113.9", json.dumps(OLD.admin(restarted, "bans")))
        self.assertEqual(profile()["skills"], {"climbing": 7})
        run(OLD.server, "db", "export", cwd=self.folder)

    def test_its_keys_and_tokens_name_the_same_server_and_accounts(self):
        for file in ("signing.key", "identity.key", "tallyho-data/server.key"):
            self.assert_kept(*self.both("keygen", "--show", file))
        identity = self.folder / "identity.key"
        public_key = run(OLD.server, "keygen", "--show", identity).strip()
        token = run(OLD.server, "token", "--key", self.folder / "signing.key", "--subject", "7",
                    "--client-key", public_key).strip()
        replay = ("replay", self.folder / "stand.csv", "--identity", identity,
                  "--server-key", self.server_key)
        with Server(NEW, self.folder, "--config", "config.toml") as server:
            NEW.play(server, *replay)
            OLD.play(server, *replay, "--token", token)
            self.assertEqual(server.logged(r'as "key:(\w+)"'), public_key)
            self.assertEqual(server.logged(r'as "token:(\w+)"'), "7")

    def test_its_recording_opens_whole_and_verifies(self):
        for flags in ((), ("--player", "Zoë"), ("--player", "bot 1")):
            self.assert_kept(*map(json.loads, self.both("inspect", "match.rec", "--json", *flags)))
        old, new = map(json.loads, self.both("verify", "match.rec", "--json"))
        self.assertEqual((new["verified"], new["ticks"]), (True, old["ticks"]))

    def test_its_client_watches_its_recording(self):
        with Server(NEW, self.folder, "match.rec", command="playback") as server:
            result = OLD.play(server, "bots", "--count", "2", "--seconds", "2", *BAD_LINK)
        self.assertEqual((result["connected"], result["dropped"], result["mispredictions"]),
                         (2, 0, 0))


if __name__ == "__main__":
    unittest.main()
