/* libtallyho: joins a Tallyho server, predicts the local player and interpolates everything else.
 *
 * Call tallyho_update once a frame, and then read what you want to draw. There are no callbacks
 * and no threads. A call waits only to look up a host's name, or to read or write a file.
 *
 * Structs   Zero each one and set its `size` to its sizeof before you pass it. The library reads
 *           and writes no further than `size`, and takes fields that it was not given as 0. Later
 *           releases only add fields at the end, so programs and libraries of any age can mix.
 * Arrays    A call that takes `capacity` and `count` sets `*count` to how many items there are,
 *           and writes the first `capacity` of them. Set the `size` of the array's first struct
 *           alone. With a capacity of 0 the array may be null, to ask only how many there are.
 * Values    Later releases and newer servers may add values to the enums. Ignore unknown ones.
 * Text      is UTF-8, ends in a zero byte, and is one line. Other people wrote it: show it as plain
 *           text, never as markup.
 * Threads   Any thread may call any function. Calls on one client take turns.
 *
 * SPDX-License-Identifier: MIT */
#ifndef TALLYHO_H
#define TALLYHO_H

#include <stdint.h>

#if defined(_WIN32) && defined(TALLYHO_BUILDING)
#define TALLYHO_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define TALLYHO_API __attribute__((visibility("default")))
#else
#define TALLYHO_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Results. After a negative one, tallyho_last_error says what was wrong. */
typedef int32_t tallyho_result;
enum {
  TALLYHO_OK = 0,
  TALLYHO_NONE = 1,            /* not playing just now, or the index is past the end */
  TALLYHO_ENDED = 2,           /* the connection is over: tallyho_status says why */
  TALLYHO_ERROR_HANDLE = -1,   /* the handle is 0, closed or unknown */
  TALLYHO_ERROR_ARGUMENT = -2, /* a null pointer, an unset size, a bad value or a bad key file */
  TALLYHO_ERROR_SYSTEM = -3,   /* no such host, no socket, an unwritable file, or the like */
  TALLYHO_ERROR_RATE = -4      /* too many messages: nothing was sent, so try again later */
};

/* One connection. 0 is never one, and no value is used twice. */
typedef uint64_t tallyho_client;

/* The space of every position, velocity and angle that a client takes or gives. Angles are in
 * degrees. In the two with Y up, a glTF level lies where the engine imports it, and yaw and pitch
 * are the engine's own rotations about Y and X. */
enum {
  /* The server's units, with Z up. Yaw 0 faces +X and 90 faces +Y. Positive pitch looks down. */
  TALLYHO_SPACE_NATIVE = 0,
  /* Metres, as in glTF and Godot. Yaw 0 faces -Z and 90 faces -X. Positive pitch looks up. */
  TALLYHO_SPACE_Y_UP_RIGHT_HANDED = 1,
  /* Metres, as in Unity. Yaw 0 faces +Z and 90 faces +X. Positive pitch looks down. */
  TALLYHO_SPACE_Y_UP_LEFT_HANDED = 2
};

/* From the schema: Team */
enum {
  TALLYHO_TEAM_NONE = 0, /* when you ask for a team: the server picks one */
  TALLYHO_TEAM_RED = 1,
  TALLYHO_TEAM_BLUE = 2,
  TALLYHO_TEAM_SPECTATOR = 3
};
/* End */

/* Classes, abilities, weapons and skills are rows of the server's tables. The constants name those
 * that every server has, and its config may add more: list them, and show their names. */
/* From the schema: PlayerClass */
enum {
  TALLYHO_CLASS_SOLDIER = 0,
  TALLYHO_CLASS_MEDIC = 1
};
/* End */

/* An entity id that names nothing: the level, the server, or empty hands. */
enum { TALLYHO_NO_ENTITY = 0xFFFF };

/* An index that names none of the level's movers. */
enum { TALLYHO_NO_MOVER = 0xFFFF };

typedef struct tallyho_vec3 {
  float x, y, z;
} tallyho_vec3;

/* ---- Connecting ---- */

/* Only `address` is required. The library keeps none of the pointers. */
typedef struct tallyho_options {
  uint32_t size;
  uint32_t team;             /* TALLYHO_TEAM_* */
  uint32_t player_class;     /* TALLYHO_CLASS_* */
  uint32_t space;            /* TALLYHO_SPACE_* */
  double units_per_metre;    /* with Y up: the server's level.gltf_scale; 0 means 32 */
  const char* address;       /* "host" or "host:port", IPv4 */
  const char* name;          /* cut to 32 bytes */
  const char* identity_file; /* the player's key, made on first use; else a new account each time */
  const char* server_key;    /* 64 hex digits: a server with any other key is told nothing */
  const char* password;      /* at most 128 bytes */
  const char* token;         /* a join token from your backend, at most 768 bytes */

  /* Where levels are kept, so that each is downloaded once; else none is kept. It is made on first
   * use, and programs may share it. Past 256 MiB, the levels that were played longest ago go.
   * A folder that cannot be written is no error. */
  const char* cache_folder;

  const char* class_name; /* in place of `player_class`, if the server has a class of that name */
} tallyho_options;

/* Starts to join, and sets `*client`, to 0 on an error. It waits only to look up a host name: the
 * rest happens in tallyho_update, which also reports a refusal. */
TALLYHO_API tallyho_result tallyho_connect(const tallyho_options* options, tallyho_client* client);

/* Tells the server, and frees the client. Every client needs this, even one that has ended. */
TALLYHO_API tallyho_result tallyho_close(tallyho_client client);

/* Writes the public key of an identity file as 64 hex digits and a zero, making the file on first
 * use. Your backend needs the key to issue a join token. */
TALLYHO_API tallyho_result tallyho_identity_key(const char* identity_file, char key[65]);

/* The cause of this thread's last negative result. Never null; valid until its next one. */
TALLYHO_API const char* tallyho_last_error(void);

/* The library's release, such as "1.2.3". */
TALLYHO_API const char* tallyho_version(void);

/* ---- Each frame ---- */

/* From the schema: Button */
enum {
  TALLYHO_BUTTON_JUMP = 1,
  TALLYHO_BUTTON_CROUCH = 2,
  TALLYHO_BUTTON_FLY = 4,
  TALLYHO_BUTTON_FIRE = 8,
  TALLYHO_BUTTON_SPECIAL = 16, /* a soldier's grenade or a medic's pack */
  TALLYHO_BUTTON_REVIVE = 32,
  TALLYHO_BUTTON_USE = 64,
  TALLYHO_BUTTON_RELOAD = 128,
  TALLYHO_BUTTON_NEXT_WEAPON = 256,
  TALLYHO_BUTTON_ACTION_1 = 512, /* this and the next three are for abilities that a config adds */
  TALLYHO_BUTTON_ACTION_2 = 1024,
  TALLYHO_BUTTON_ACTION_3 = 2048,
  TALLYHO_BUTTON_ACTION_4 = 4096
};
/* End */

/* What the player is doing now. Every number must be finite. */
typedef struct tallyho_input {
  uint32_t size;
  uint32_t buttons;     /* the TALLYHO_BUTTON_* that are down */
  float forward, right; /* -1 to 1 */
  float yaw, pitch;     /* the view; pitch counts up to 90 either way */
} tallyho_input;

/* Reads the network, predicts the ticks that are due, and sends them. Call it at any rate, but at
 * least every few seconds. A press that no tick has seen waits for the next, so none is lost.
 *
 * A shot goes to what lay under the crosshair on the frame of its press: along that input's yaw and
 * pitch, from the eye and at the entities that the update before it gave you.
 *
 * `now` is in seconds, on any clock that keeps real time. A null `input` presses nothing and keeps
 * the view. Returns TALLYHO_OK while playing, TALLYHO_NONE while joining, rejoining or changing
 * level, and TALLYHO_ENDED from the end of the connection on. */
TALLYHO_API tallyho_result tallyho_update(tallyho_client client, double now,
                                          const tallyho_input* input);

/* ---- What to draw. These answer for the moment of the last update. ---- */

/* From the schema: PoseFlags */
enum {
  TALLYHO_FLAG_ON_GROUND = 1,
  TALLYHO_FLAG_CROUCHED = 2,
  TALLYHO_FLAG_FLYING = 4,
  TALLYHO_FLAG_VAULTING = 8,
  TALLYHO_FLAG_FIRING = 16, /* the weapon in hand is cooling down from a shot */
  TALLYHO_FLAG_DOWN = 32, /* a player who waits to be revived or to respawn */
  TALLYHO_FLAG_SPECTATING = 64 /* the local player, while out of the world */
};
/* End */

/* From the schema: Duck */
enum {
  TALLYHO_DUCK_DUCKED = 0, /* crouched on the ground, with no speed cap */
  TALLYHO_DUCK_DUCKING = 1, /* going down, with no speed cap */
  TALLYHO_DUCK_DUCK_JUMP = 2, /* crouched in the air */
  TALLYHO_DUCK_STANDING = 3,
  TALLYHO_DUCK_DUCK_JUMP_LAND = 4,
  TALLYHO_DUCK_DUCK_JUMP_FINISH = 5
};
/* End */

/* From the schema: Medium */
enum {
  TALLYHO_MEDIUM_AIR = 0,
  TALLYHO_MEDIUM_WATER = 1,
  TALLYHO_MEDIUM_SLIME = 2,
  TALLYHO_MEDIUM_LAVA = 3,
  TALLYHO_MEDIUM_LADDER = 4
};
/* End */

/* The local player, predicted. It moves smoothly between ticks, the eye glides over stairs and into
 * a crouch, and the server's corrections are eased in. Spawns and teleports are not: each arrives
 * at once, with an event. */
typedef struct tallyho_player {
  uint32_t size;
  uint32_t id;           /* the same in events and on the scoreboard */
  tallyho_vec3 position; /* of the soles */
  tallyho_vec3 eye;      /* where the camera goes; point it with your own yaw and pitch */
  tallyho_vec3 velocity; /* a second */
  uint32_t flags;        /* TALLYHO_FLAG_* */
  uint32_t team;         /* TALLYHO_TEAM_* */
  uint32_t player_class; /* TALLYHO_CLASS_* */
  uint32_t health;
  uint32_t carrying; /* an animal's or an object's id, or TALLYHO_NO_ENTITY */
  float charge;      /* a medic's bar, from 0 to 1 */

  /* A server of the first release gives 0 and -1 for these two. */
  uint32_t max_health;   /* the most that this class can have */
  float respawn_seconds; /* until the next spawn; negative unless the player waits for one */

  uint32_t duck;   /* TALLYHO_DUCK_* */
  float speed_cap; /* on horizontal speed just now, a second; negative when there is none */

  /* The player whom this spectator sees through, or TALLYHO_NO_ENTITY. Then `position`, `eye`,
   * `velocity`, `yaw` and `pitch` are that player's. Otherwise the last two are your input's. */
  uint32_t following;
  float yaw, pitch;

  uint32_t medium; /* TALLYHO_MEDIUM_*: a liquid while swimming, and a ladder while climbing */
  uint32_t mover;  /* the one stood on, or TALLYHO_NO_MOVER; `velocity` is relative to it */

  uint32_t weapon;   /* TALLYHO_WEAPON_*: the one in hand */
  uint32_t has_goal; /* 1 if the mode wants the player to go to `goal`; it is meant for bots */
  tallyho_vec3 goal;
} tallyho_player;

/* TALLYHO_NONE unless playing. */
TALLYHO_API tallyho_result tallyho_get_player(tallyho_client client, tallyho_player* player);

/* Each says what the entity's `state` holds. */
/* From the schema: EntityKind */
enum {
  TALLYHO_KIND_PLAYER = 0, /* its class */
  TALLYHO_KIND_PACK = 1, /* 1 while it sinks away */
  TALLYHO_KIND_GRENADE = 2, /* 0 */
  TALLYHO_KIND_CHICKEN = 3, /* its stage of growth, from 0 */
  TALLYHO_KIND_FOX = 4, /* 0 wandering, 1 hunting, 2 carrying, 3 held */
  TALLYHO_KIND_PROJECTILE = 5, /* the weapon that fired it, which is not the grenade */
  TALLYHO_KIND_OBJECT = 6, /* its shape */
  TALLYHO_KIND_HEALTH_ITEM = 7, /* the health that it gives */
  TALLYHO_KIND_AMMO_ITEM = 8, /* the weapon that it is for */
  TALLYHO_KIND_WEAPON_ITEM = 9 /* the weapon that it gives */
};
/* End */

/* From the schema: ObjectShape */
enum {
  TALLYHO_SHAPE_FLAG = 0,
  TALLYHO_SHAPE_CRATE = 1,
  TALLYHO_SHAPE_BALL = 2
};
/* End */

/* Anything but the local player, interpolated. It is shown slightly in the past, and the server
 * judges shots by what was shown. One that rides a mover is shown where that mover is. */
typedef struct tallyho_entity {
  uint32_t size;
  uint32_t id;           /* under 65536, and reused */
  uint32_t generation;   /* differs once the id has passed to another entity */
  uint32_t kind;         /* TALLYHO_KIND_* */
  tallyho_vec3 position; /* the centre of a pack or a projectile; the bottom of anything else */
  float yaw, pitch;
  uint32_t flags;  /* TALLYHO_FLAG_* */
  uint32_t team;   /* of a player, a thrower or an object; else TALLYHO_TEAM_NONE */
  uint32_t health; /* of a player */
  uint32_t state;
  uint32_t link; /* what it carries, or who holds it, or TALLYHO_NO_ENTITY */
  tallyho_vec3 velocity; /* a second, as it is shown to move */
  uint32_t weapon;       /* TALLYHO_WEAPON_*: in a player's hand; an older server gives 0 */
} tallyho_entity;

/* Count `index` up from 0 until TALLYHO_NONE. The order may change with each update, and an entity
 * that is no longer listed has gone, or is an enemy's and has gone out of sight. One that comes
 * back has the generation that it had. */
TALLYHO_API tallyho_result tallyho_get_entity(tallyho_client client, uint32_t index,
                                              tallyho_entity* entity);
TALLYHO_API tallyho_result tallyho_get_entities(tallyho_client client, tallyho_entity* entities,
                                                uint32_t capacity, uint32_t* count);

/* From the schema: Ability */
enum {
  TALLYHO_ABILITY_VAULT = 1,
  TALLYHO_ABILITY_WALL_JUMP = 2,
  TALLYHO_ABILITY_JUMP = 3,
  TALLYHO_ABILITY_FLY = 4,
  TALLYHO_ABILITY_RIFLE = 5, /* firing the weapon in hand, whichever that is */
  TALLYHO_ABILITY_GRENADE = 6,
  TALLYHO_ABILITY_PACK = 7,
  TALLYHO_ABILITY_REVIVE = 8
};
/* End */

/* One of the local player's abilities, predicted. The three times count down to 0. */
typedef struct tallyho_ability {
  uint32_t size;
  uint32_t ability;  /* TALLYHO_ABILITY_* */
  uint32_t button;   /* the TALLYHO_BUTTON_* that fires it */
  uint32_t in_class; /* 1 if the player's class has it */
  uint32_t ready;    /* 1 if it has, the player is alive, and no timer or lack of uses stops it */
  int32_t uses, uses_left; /* between refills; both are -1 when there is no limit */
  float running_seconds;   /* until it has run, as flight and a vault do */
  float cooldown_seconds;  /* until it has rested after that */
  float wait_seconds;      /* until it is no longer blocked by one that has fired */
  float full_running_seconds, full_cooldown_seconds; /* from which those two start */
  char name[28];
} tallyho_ability;

/* TALLYHO_NONE unless playing, or when the server has no ability numbered `which`. */
TALLYHO_API tallyho_result tallyho_get_ability(tallyho_client client, uint32_t which,
                                               tallyho_ability* ability);
TALLYHO_API tallyho_result tallyho_get_abilities(tallyho_client client, tallyho_ability* abilities,
                                                 uint32_t capacity, uint32_t* count);

/* From the schema: Weapon */
enum {
  TALLYHO_WEAPON_NONE = 0, /* a hazard, a fall, or a change of side */
  TALLYHO_WEAPON_RIFLE = 1,
  TALLYHO_WEAPON_GRENADE = 2,
  TALLYHO_WEAPON_SHOTGUN = 3,
  TALLYHO_WEAPON_ROCKET_LAUNCHER = 4
};
/* End */

/* One of the server's weapons, and how the local player stands with it, predicted. */
typedef struct tallyho_weapon {
  uint32_t size;
  uint32_t weapon;        /* TALLYHO_WEAPON_* */
  uint32_t is_projectile; /* 1, or 0 for one that hits at once */
  uint32_t pellets;
  float spread;      /* in degrees; a SHOT has only one of its pellets */
  float blast_radius; /* 0 for no blast */
  uint32_t carried;  /* 1 if TALLYHO_BUTTON_NEXT_WEAPON comes round to it */
  uint32_t magazine; /* 0 for one that never reloads */
  uint32_t loaded;
  int32_t spare_ammo; /* -1 when there is no limit */
  /* For the one in hand, these count down to 0. */
  float switch_seconds, reload_seconds;
  float full_switch_seconds, full_reload_seconds;
  char name[28];
} tallyho_weapon;

/* In order, from TALLYHO_WEAPON_RIFLE. TALLYHO_NONE unless playing. */
TALLYHO_API tallyho_result tallyho_get_weapons(tallyho_client client, tallyho_weapon* weapons,
                                               uint32_t capacity, uint32_t* count);

/* The `value` of TALLYHO_EVENT_KILLED: what in the level did it. */
enum {
  TALLYHO_HAZARD_NONE = 0, /* a weapon, a change of side, or an older server that does not say */
  TALLYHO_HAZARD_VOLUME = 1, /* a place that the level's maker made harmful */
  TALLYHO_HAZARD_FALL = 2,   /* out of the level */
  TALLYHO_HAZARD_SLIME = 3,
  TALLYHO_HAZARD_LAVA = 4,
  TALLYHO_HAZARD_CRUSH = 5 /* by a mover */
};

/* Each names the fields that it fills.
 *
 * SPAWNED, TELEPORTED and ABILITY are about the local player alone, and the last two are predicted,
 * so they come at once. SPAWNED is also the first event on each level, and after a rejoin. After
 * SPAWNED and TELEPORTED, set your view's yaw to the event's to face the way that the level intends.
 *
 * SHOT, JUMPED and LANDED come for every player within earshot. The local player's are predicted,
 * so the target of its SHOT is what it was aimed at, and DAMAGED is the server's word that it hit.
 * GRENADE_THROWN and PACK_THROWN come for other players within earshot.
 *
 * DAMAGED, PACK_TAKEN, PACK_CREDITED, ITEM_TAKEN and XP_GAINED come only to their actor and their
 * target. A CHAT or an ANNOUNCED that has a target comes only to that player. */
/* From the schema: EventType */
enum {
  TALLYHO_EVENT_JOINED = 0, /* actor, team, text: the name, value: 1 for a bot */
  TALLYHO_EVENT_LEFT = 1, /* actor, team, text: the name, value: 1 for a bot */
  TALLYHO_EVENT_TEAM_CHANGED = 2, /* actor, team */
  TALLYHO_EVENT_SPAWNED = 4, /* actor, position */
  TALLYHO_EVENT_CHAT = 5, /* actor (none for the server), text */
  TALLYHO_EVENT_TEAM_CHAT = 6, /* actor, team, text */
  TALLYHO_EVENT_PHASE_CHANGED = 7, /* value: the phase, team: the winner, if any */
  TALLYHO_EVENT_ABILITY = 8, /* actor, value: the ability */
  TALLYHO_EVENT_TELEPORTED = 9, /* actor, position */
  TALLYHO_EVENT_DAMAGED = 10, /* actor (none for the world), target, value: health lost, weapon */
  TALLYHO_EVENT_KILLED = 11, /* actor (none for the world), target, position, weapon */
  /* actor, target: the grenade or other projectile, position, weapon */
  TALLYHO_EVENT_GRENADE_THROWN = 12,
  /* actor, target: the grenade or other projectile, position, weapon */
  TALLYHO_EVENT_GRENADE_EXPLODED = 13,
  TALLYHO_EVENT_PACK_THROWN = 14, /* actor, target: the pack, position */
  TALLYHO_EVENT_PACK_TAKEN = 15, /* actor, target: the pack, value: health gained */
  TALLYHO_EVENT_PACK_CREDITED = 16, /* actor: the thrower, target: the receiver, value: score */
  TALLYHO_EVENT_REVIVED = 17, /* actor, target */
  TALLYHO_EVENT_XP_GAINED = 19, /* actor, value: XP gained, skill */
  TALLYHO_EVENT_LEVEL_UP = 20, /* actor, value: the new level, skill */
  TALLYHO_EVENT_CHICKEN_DELIVERED = 23, /* actor, target: the chicken, team */
  TALLYHO_EVENT_CHICKEN_CAUGHT = 24, /* actor: the fox, target: the chicken */
  TALLYHO_EVENT_CHICKEN_LOST = 25, /* actor: the fox, target: the chicken */
  /* actor, target: whoever was hit, if anyone, position: of the impact, weapon. With no actor it
  was only heard, and the position is roughly where it was fired. */
  TALLYHO_EVENT_SHOT = 26,
  /* actor, position, value: the ability, which is one that leaves the ground */
  TALLYHO_EVENT_JUMPED = 27,
  /* actor, position, value: the speed of the fall, in the server's units a second */
  TALLYHO_EVENT_LANDED = 28,
  /* text: a line to show boldly for a moment, team: whose colour to show it in */
  TALLYHO_EVENT_ANNOUNCED = 29,
  /* actor, target: the item, position, weapon (none for health), value: health or rounds gained */
  TALLYHO_EVENT_ITEM_TAKEN = 30
};
/* End */

typedef struct tallyho_event {
  uint32_t size;
  uint32_t type;          /* TALLYHO_EVENT_* */
  uint32_t actor, target; /* entity ids, or TALLYHO_NO_ENTITY */
  uint32_t team;          /* TALLYHO_TEAM_* */
  int32_t value;
  tallyho_vec3 position;
  float yaw;
  char text[260];
  uint32_t tick;   /* the server's; 0 for a predicted event, and for SPAWNED */
  uint32_t weapon; /* TALLYHO_WEAPON_* */
  uint32_t skill;  /* TALLYHO_SKILL_* */
} tallyho_event;

/* What happened in the last update: count `index` up from 0 until TALLYHO_NONE. The server's events
 * come in the order in which they happened, but within a tick those from within earshot come first.
 * An event belongs to one update alone, however often a correction runs its tick again. */
TALLYHO_API tallyho_result tallyho_get_event(tallyho_client client, uint32_t index,
                                             tallyho_event* event);
TALLYHO_API tallyho_result tallyho_get_events(tallyho_client client, tallyho_event* events,
                                              uint32_t capacity, uint32_t* count);

/* ---- The level. Each call gives TALLYHO_NONE until the library has loaded it. ---- */

typedef struct tallyho_level {
  uint32_t size;
  tallyho_vec3 min, max; /* around its solids */
  char hash[68];         /* 64 hex digits, which differ whenever its solids or surfaces do */
  char name[260];
} tallyho_level;

/* Look on each TALLYHO_EVENT_SPAWNED, and read the triangles anew if the hash has changed. */
TALLYHO_API tallyho_result tallyho_get_level(tallyho_client client, tallyho_level* level);

/* cross(b - a, c - a) points along `normal`, out of the solid. That is the front in OpenGL, glTF
 * and Unity; for Godot, swap b and c. */
typedef struct tallyho_triangle {
  uint32_t size;
  uint32_t surface; /* an index into the surfaces */
  tallyho_vec3 a, b, c;
  tallyho_vec3 normal;
} tallyho_triangle;

/* A texture or a material, and its run of the triangles. */
typedef struct tallyho_surface {
  uint32_t size;
  uint32_t first_triangle, triangle_count;
  char name[128]; /* as the level's file has it; it may be empty */
} tallyho_surface;

/* The faces of the solids that never move, in order of surface, without sky, clip and the like, and
 * without those that other solids hide. A triangle of a mesh or a curve is solid from both sides,
 * but is listed once. The first call for any of a level's triangles makes them all, which may take
 * longer than a frame. */
TALLYHO_API tallyho_result tallyho_get_triangles(tallyho_client client, tallyho_triangle* triangles,
                                                 uint32_t capacity, uint32_t* count);
TALLYHO_API tallyho_result tallyho_get_surfaces(tallyho_client client, tallyho_surface* surfaces,
                                                uint32_t capacity, uint32_t* count);

/* From the schema: ActuatorKind */
enum {
  TALLYHO_MOVER_DOOR = 0, /* a touch holds it open, and opens it again while it closes */
  TALLYHO_MOVER_LIFT = 1, /* a touch holds it at the far end */
  TALLYHO_MOVER_BUTTON = 2,
  TALLYHO_MOVER_TRAIN = 3,
  TALLYHO_MOVER_BOBBING = 4,
  TALLYHO_MOVER_TRIGGER = 5 /* it has no mover */
};
/* End */

/* A door, a lift or the like. It slides, and never turns. One that is near is shown at the local
 * player's own moment, so a player who rides it keeps still upon it. */
typedef struct tallyho_mover {
  uint32_t size;
  uint32_t kind;         /* TALLYHO_MOVER_* */
  tallyho_vec3 offset;   /* add it to the mover's triangles */
  tallyho_vec3 velocity; /* a second */
  tallyho_vec3 min, max; /* around it, with the offset added */
} tallyho_mover;

/* Where to draw them, as of the last update. Each keeps its index for as long as the level lasts.
 * TALLYHO_NONE unless playing. */
TALLYHO_API tallyho_result tallyho_get_movers(tallyho_client client, tallyho_mover* movers,
                                              uint32_t capacity, uint32_t* count);

/* Those of the mover with that index, in order of surface. They never change. TALLYHO_NONE when
 * the index is past the end. */
TALLYHO_API tallyho_result tallyho_get_mover_triangles(tallyho_client client, uint32_t mover,
                                                       tallyho_triangle* triangles,
                                                       uint32_t capacity, uint32_t* count);

/* Each names the fields that it fills besides its box. */
enum {
  TALLYHO_VOLUME_COOP = 0,      /* team: who delivers chickens here */
  TALLYHO_VOLUME_VAULT = 1,     /* destination: the middle of the place to land */
  TALLYHO_VOLUME_PAD = 2,       /* velocity: that it gives */
  TALLYHO_VOLUME_TELEPORTER = 3, /* destination: of the soles, yaw: to face there */
  TALLYHO_VOLUME_WATER = 4,
  TALLYHO_VOLUME_SLIME = 5,
  TALLYHO_VOLUME_LAVA = 6,
  TALLYHO_VOLUME_LADDER = 7 /* a player who touches it can climb; the level may not show it */
};

typedef struct tallyho_volume {
  uint32_t size;
  uint32_t kind; /* TALLYHO_VOLUME_* */
  tallyho_vec3 min, max;
  uint32_t team; /* TALLYHO_TEAM_* */
  tallyho_vec3 velocity;
  tallyho_vec3 destination;
  float yaw;
} tallyho_volume;

TALLYHO_API tallyho_result tallyho_get_volumes(tallyho_client client, tallyho_volume* volumes,
                                               uint32_t capacity, uint32_t* count);

enum { TALLYHO_NO_SURFACE = 0xFFFF };

/* Where the liquid with that index among the volumes meets the air: draw them translucent, from
 * both sides. They have TALLYHO_NO_SURFACE. TALLYHO_NONE when the index is not a liquid's. */
TALLYHO_API tallyho_result tallyho_get_liquid_triangles(tallyho_client client, uint32_t volume,
                                                        tallyho_triangle* triangles,
                                                        uint32_t capacity, uint32_t* count);

/* Sets `*medium` to the TALLYHO_MEDIUM_* of the liquid at a point, or to air. Ask about the camera
 * to tint the view. */
TALLYHO_API tallyho_result tallyho_get_liquid_at(tallyho_client client, const tallyho_vec3* point,
                                                 uint32_t* medium);

typedef struct tallyho_trace {
  uint32_t size;
  float fraction;         /* of the way that it got; 1 when it met nothing */
  tallyho_vec3 end;       /* 1/32 of a unit short of what it met */
  tallyho_vec3 normal;    /* of that */
  uint32_t started_solid; /* 1 if it began in a solid; then `fraction` is 0 */
  uint32_t surface;       /* an index, or TALLYHO_NO_SURFACE unless it met a face that is drawn */
  uint32_t mover;         /* that it met, or TALLYHO_NO_MOVER */
} tallyho_trace;

/* Against all that stops a player, sky and clip included, just as the server traces. Movers are met
 * where they are shown, and entities are not met. The box reaches from `min` to `max` about the
 * point that moves. No coordinate may be over 1048576 of the server's units. */
TALLYHO_API tallyho_result tallyho_trace_ray(tallyho_client client, const tallyho_vec3* from,
                                             const tallyho_vec3* to, tallyho_trace* trace);
TALLYHO_API tallyho_result tallyho_trace_box(tallyho_client client, const tallyho_vec3* from,
                                             const tallyho_vec3* to, const tallyho_vec3* min,
                                             const tallyho_vec3* max, tallyho_trace* trace);

/* What a solid stops. Most stop all three, but clip stops movement alone. */
enum {
  TALLYHO_STOPS_MOVEMENT = 1,
  TALLYHO_STOPS_SHOTS = 2, /* and grenades */
  TALLYHO_STOPS_SIGHT = 4
};

/* As tallyho_trace_box, against the solids that have any of the TALLYHO_STOPS_* in `stops`. For a
 * ray, `min` and `max` may both be null. */
TALLYHO_API tallyho_result tallyho_trace_against(tallyho_client client, uint32_t stops,
                                                 const tallyho_vec3* from, const tallyho_vec3* to,
                                                 const tallyho_vec3* min, const tallyho_vec3* max,
                                                 tallyho_trace* trace);

/* ---- The match ---- */

/* Why a connection ended. */
/* From the schema: Reason */
enum {
  TALLYHO_END_NONE = 0, /* it has not ended */
  TALLYHO_END_LEFT = 1, /* it was closed without a complaint */
  TALLYHO_END_OUTDATED = 2, /* the server and the client cannot play together */
  TALLYHO_END_FULL = 3,
  TALLYHO_END_PASSWORD = 4,
  TALLYHO_END_BANNED = 5,
  TALLYHO_END_RESTARTING = 6,
  TALLYHO_END_KICKED = 7,
  TALLYHO_END_TIMED_OUT = 8, /* the other side has gone silent */
  TALLYHO_END_BAD_MESSAGE = 9, /* one side sent what the other cannot accept */
  TALLYHO_END_FLOODING = 10,
  TALLYHO_END_TOO_SLOW = 11, /* one side has stopped taking the other's messages */
  TALLYHO_END_REPLACED = 12, /* the account has joined again from elsewhere */
  TALLYHO_END_TOKEN_REQUIRED = 13,
  TALLYHO_END_TOKEN_INVALID = 14,
  TALLYHO_END_TOKEN_EXPIRED = 15,
  TALLYHO_END_TOO_MANY_CONNECTIONS = 16, /* from one address */
  TALLYHO_END_WRONG_SERVER_KEY = 17
};
/* End */

/* From the schema: Phase */
enum {
  TALLYHO_PHASE_WARM_UP = 0,
  TALLYHO_PHASE_PLAY = 1,
  TALLYHO_PHASE_SCOREBOARD = 2
};
/* End */

enum {
  TALLYHO_STAGE_CONNECTING = 0,
  TALLYHO_STAGE_DOWNLOADING = 1, /* the level */
  TALLYHO_STAGE_ENTERING = 2,    /* the level is loaded, and the server is about to start us */
  TALLYHO_STAGE_PLAYING = 3,
  /* The server has not heard us for a second, so the library is joining again from a new port. If
   * the old way works first, play goes on unbroken. */
  TALLYHO_STAGE_RECONNECTING = 4,
  TALLYHO_STAGE_ENDED = 5
};

typedef struct tallyho_status {
  uint32_t size;
  uint32_t end_reason; /* TALLYHO_END_* */
  uint32_t phase;      /* TALLYHO_PHASE_* */
  float seconds_left;  /* in the phase; negative when no end is known */
  int32_t red_score, blue_score;
  char server_name[260]; /* empty unless playing */
  char level_name[260];  /* the level that your game should show; empty until it is known */
  char end_text[260];    /* for people, such as "full: all 64 slots are taken" */
  uint32_t stage;        /* TALLYHO_STAGE_* */
  float progress;        /* how much of the level the library has, from 0 to 1 */
  char mode[36];         /* such as "farm" or "ctf"; empty from an older server */
} tallyho_status;

/* Works at any time, before playing and after the end. */
TALLYHO_API tallyho_result tallyho_get_status(tallyho_client client, tallyho_status* status);

/* One player's line on the scoreboard. */
typedef struct tallyho_standing {
  uint32_t size;
  uint32_t id;           /* of the player's entity */
  uint32_t team;         /* TALLYHO_TEAM_* */
  uint32_t player_class; /* TALLYHO_CLASS_* */
  int32_t score, kills, deaths;
  int32_t first_aid_xp, first_aid_level;
  char name[36];
  uint32_t ping_ms; /* the round trip, to within an eighth or 4 ms; 0 until it is known */
  uint32_t bot;     /* 1 for one of the server's own */
} tallyho_standing;

/* Count `index` up from 0 until TALLYHO_NONE. Lines are in order of id, with spectators too. */
TALLYHO_API tallyho_result tallyho_get_standing(tallyho_client client, uint32_t index,
                                                tallyho_standing* standing);
TALLYHO_API tallyho_result tallyho_get_standings(tallyho_client client, tallyho_standing* standings,
                                                 uint32_t capacity, uint32_t* count);

typedef struct tallyho_class {
  uint32_t size;
  uint32_t player_class; /* TALLYHO_CLASS_* */
  char name[28];
} tallyho_class;

/* In order. TALLYHO_NONE until the server has let the client in. */
TALLYHO_API tallyho_result tallyho_get_classes(tallyho_client client, tallyho_class* classes,
                                               uint32_t capacity, uint32_t* count);

/* From the schema: Skill */
enum {
  TALLYHO_SKILL_FIRST_AID = 0
};
/* End */

typedef struct tallyho_skill {
  uint32_t size;
  uint32_t skill; /* TALLYHO_SKILL_* */
  int32_t xp, level;
  int32_t level_xp, next_level_xp; /* that this level took, and that the next takes, or else 0 */
  char name[28];
  char title[36]; /* for people */
} tallyho_skill;

/* Of the player with that id, in order. TALLYHO_NONE unless the scoreboard has them. */
TALLYHO_API tallyho_result tallyho_get_skills(tallyho_client client, uint32_t player,
                                              tallyho_skill* skills, uint32_t capacity,
                                              uint32_t* count);

/* From the schema: HudKind */
enum {
  TALLYHO_HUD_TEXT = 0, /* a line at the edge of the screen */
  TALLYHO_HUD_MARKER = 1, /* a label over an entity or a position, seen through walls */
  TALLYHO_HUD_ZONE = 2 /* the same, over a box that is outlined in the world */
};
/* End */

/* Something that the server's mode or a plugin shows. Draw them all, and any mode can be played. */
typedef struct tallyho_hud_item {
  uint32_t size;
  uint32_t id;           /* under 1024, and reused */
  uint32_t kind;         /* TALLYHO_HUD_* */
  uint32_t team;         /* whose colour it has, or TALLYHO_TEAM_NONE */
  float progress;        /* of a bar, from 0 to 1; negative for none */
  uint32_t entity;       /* that a marker is on, or TALLYHO_NO_ENTITY */
  tallyho_vec3 position; /* of a marker: its entity's, as that is shown. A zone's bottom centre. */
  tallyho_vec3 min, max; /* of a zone */
  char text[104];
} tallyho_hud_item;

/* In order of id. TALLYHO_NONE unless playing. */
TALLYHO_API tallyho_result tallyho_get_hud(tallyho_client client, tallyho_hud_item* items,
                                           uint32_t capacity, uint32_t* count);

/* One of the settings of the game's rules, such as "movement.speed" or "combat.respawn_ms". */
typedef struct tallyho_setting {
  uint32_t size;
  float number; /* the value, in the server's units; 1 for true, and 0 for any other word */
  char key[260];
  char value[260];
} tallyho_setting;

/* TALLYHO_NONE until the server has let the client in, or when it has no such key. A host may
 * change a value at any time. */
TALLYHO_API tallyho_result tallyho_get_setting(tallyho_client client, const char* key,
                                               tallyho_setting* setting);
TALLYHO_API tallyho_result tallyho_get_settings(tallyho_client client, tallyho_setting* settings,
                                                uint32_t capacity, uint32_t* count);

/* Chat, to all or (when `team_only` is not 0) to the team. It is cut to 200 bytes, and the server
 * limits its rate. TALLYHO_NONE, with nothing sent, unless playing. */
TALLYHO_API tallyho_result tallyho_say(tallyho_client client, const char* text, int32_t team_only);

/* Asks for a team and a class; TALLYHO_TEAM_NONE keeps the team. The server may refuse or put off
 * either, so watch the scoreboard. TALLYHO_NONE, with nothing sent, unless playing. */
TALLYHO_API tallyho_result tallyho_choose(tallyho_client client, uint32_t team,
                                          uint32_t player_class);

/* A spectator sees through a player's eyes, and hears what that player is near, until either
 * changes side or it asks for TALLYHO_NO_ENTITY. TALLYHO_NONE unless the scoreboard has the local
 * player as a spectator, and that one on a team. */
TALLYHO_API tallyho_result tallyho_follow(tallyho_client client, uint32_t player);

/* Messages of your game's own, reliable and in order. Their bytes come from other people: check
 * them. The server's scripts hear each, and all other clients do if net.relay_game_messages is set. */
enum { TALLYHO_MAX_MESSAGE_BYTES = 1024 };

typedef struct tallyho_message {
  uint32_t size;
  uint32_t kind;   /* yours to define, up to 65535 */
  uint32_t sender; /* a player's id, or TALLYHO_NO_ENTITY for the server itself */
  uint32_t byte_count;
  uint8_t bytes[TALLYHO_MAX_MESSAGE_BYTES];
} tallyho_message;

/* TALLYHO_ERROR_RATE past 8 a second, after a burst of 24. TALLYHO_NONE unless playing. */
TALLYHO_API tallyho_result tallyho_send_message(tallyho_client client, uint32_t kind,
                                                const void* bytes, uint32_t byte_count);

/* Those that came in the last update. */
TALLYHO_API tallyho_result tallyho_get_messages(tallyho_client client, tallyho_message* messages,
                                                uint32_t capacity, uint32_t* count);

/* The counts are totals since connecting. */
typedef struct tallyho_stats {
  uint32_t size;
  uint32_t round_trip_ms;
  uint32_t tick_rate;                  /* the server's; 0 unless playing */
  uint32_t pending_ticks;              /* how far prediction is ahead of the server's last word */
  uint64_t bytes_received, bytes_sent; /* UDP payload */
  uint64_t snapshots;                  /* received in order */
  uint64_t missed_snapshots;           /* lost, or overtaken by a later one */
  uint64_t ticks_compared;             /* predictions that were checked against the server */
  uint64_t corrections;    /* ones that the server overruled: a blast, a respawn, lost input */
  uint64_t mispredictions; /* ones that differed for no such cause; more than 0 is a fault */
} tallyho_stats;

TALLYHO_API tallyho_result tallyho_get_stats(tallyho_client client, tallyho_stats* stats);

/* ---- Asking about a server, without joining it ---- */

/* One question to one server. Any number may be open at once, and each holds a socket until it is
 * over. 0 is never one. */
typedef uint64_t tallyho_query;

typedef struct tallyho_server_info {
  uint32_t size;
  uint32_t round_trip_ms;              /* to within the time between your updates */
  uint32_t players, max_players, bots; /* each stops at 255 */
  uint32_t needs_password;             /* 1 or 0 */
  char name[132];
  char level_name[132];
  char version[36];
} tallyho_server_info;

/* `address` is as in tallyho_options. With a dotted address, which needs no lookup, it never waits. */
TALLYHO_API tallyho_result tallyho_open_query(const char* address, tallyho_query* query);

/* Call it each frame. TALLYHO_NONE while it waits, TALLYHO_OK with `info` filled in from the answer
 * on, and TALLYHO_ENDED when none has come in 3 seconds. */
TALLYHO_API tallyho_result tallyho_update_query(tallyho_query query, double now,
                                                tallyho_server_info* info);

TALLYHO_API tallyho_result tallyho_close_query(tallyho_query query);

#ifdef __cplusplus
}
#endif

#endif
