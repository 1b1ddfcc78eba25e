-- A database as the first release wrote it. Every later release must open it: never edit this.
CREATE TABLE tallyho (schema_version BIGINT NOT NULL, ban_revision BIGINT NOT NULL);
INSERT INTO tallyho VALUES (1, 2);

CREATE TABLE profiles (
  account TEXT NOT NULL PRIMARY KEY,
  name TEXT NOT NULL,
  updated_at BIGINT NOT NULL,
  first_aid_xp BIGINT NOT NULL,
  kills BIGINT NOT NULL,
  deaths BIGINT NOT NULL,
  score BIGINT NOT NULL,
  deliveries BIGINT NOT NULL,
  packs_credited BIGINT NOT NULL,
  revives BIGINT NOT NULL,
  matches BIGINT NOT NULL,
  seconds_played BIGINT NOT NULL);
INSERT INTO profiles VALUES ('token:veteran', 'médic', 1790000000, 141, 2, 3, -4, 5, 6, 7, 8, 9);

CREATE TABLE bans (
  target TEXT NOT NULL PRIMARY KEY,
  reason TEXT NOT NULL,
  expires_at BIGINT NOT NULL);
INSERT INTO bans VALUES ('203.0.113.0/24', 'flooding', 0), ('token:cheat', 'aimbot', 9000000000);

CREATE TABLE writers (
  writer TEXT NOT NULL PRIMARY KEY,
  last_batch BIGINT NOT NULL,
  written_at BIGINT NOT NULL);
INSERT INTO writers VALUES ('00112233445566778899aabbccddeeff', 17, 1790000000);
