/* Joins a server, runs in a circle until it has gone 5 metres and seen another player, and leaves.
 *
 *   cc walk.c $(pkg-config --cflags --libs tallyho) -o walk && ./walk 127.0.0.1:27960 */
#define _POSIX_C_SOURCE 200809L

#include <stdio.h>
#include <tallyho.h>
#include <time.h>

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static float ground_distance_squared(tallyho_vec3 a, tallyho_vec3 b) {
  return (a.x - b.x) * (a.x - b.x) + (a.z - b.z) * (a.z - b.z);
}

static int count_other_players(tallyho_client client) {
  tallyho_entity entity = {.size = sizeof entity};
  int count = 0;
  for (uint32_t i = 0; tallyho_get_entity(client, i, &entity) == TALLYHO_OK; ++i) {
    if (entity.kind == TALLYHO_KIND_PLAYER) ++count;
  }
  return count;
}

/* Returns TALLYHO_OK when it is done, and otherwise what stopped it. */
static tallyho_result walk(tallyho_client client) {
  tallyho_input input = {.size = sizeof input, .forward = 1};
  tallyho_event event = {.size = sizeof event};
  tallyho_player me = {.size = sizeof me};
  tallyho_vec3 start = {0, 0, 0};
  for (;; nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL)) {
    input.yaw += 0.3F;
    const tallyho_result result = tallyho_update(client, now(), &input);
    if (result == TALLYHO_NONE) continue;
    if (result != TALLYHO_OK) return result;

    for (uint32_t i = 0; tallyho_get_event(client, i, &event) == TALLYHO_OK; ++i) {
      if (event.type == TALLYHO_EVENT_CHAT) printf("chat: %s\n", event.text);
      if (event.type == TALLYHO_EVENT_SPAWNED || event.type == TALLYHO_EVENT_TELEPORTED) {
        input.yaw = event.yaw;
        start = event.position;
      }
    }
    tallyho_get_player(client, &me);
    const int others = count_other_players(client);
    if (others > 0 && ground_distance_squared(start, me.position) > 5 * 5) {
      printf("walked to %.1f %.1f %.1f, and saw %d other players\n", me.position.x, me.position.y,
             me.position.z, others);
      return TALLYHO_OK;
    }
  }
}

int main(int argc, char** argv) {
  const tallyho_options options = {.size = sizeof options,
                                   .address = argc > 1 ? argv[1] : "127.0.0.1",
                                   .name = "walker",
                                   .space = TALLYHO_SPACE_Y_UP_RIGHT_HANDED};
  tallyho_client client = 0;
  tallyho_result result = tallyho_connect(&options, &client);
  if (result == TALLYHO_OK) result = walk(client);

  if (result < 0) fprintf(stderr, "%s\n", tallyho_last_error());
  if (result == TALLYHO_ENDED) {
    tallyho_status status = {.size = sizeof status};
    tallyho_get_status(client, &status);
    fprintf(stderr, "%s\n", status.end_text);
  }
  tallyho_close(client);
  return result == TALLYHO_OK ? 0 : 1;
}
