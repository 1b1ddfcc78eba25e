/* Joins a server, runs in a circle until it has gone 5 metres and seen another player, and leaves.
 *
 *   cc walk.c $(pkg-config --cflags --libs tallyho) -o walk
 *   ./walk [ADDRESS [IDENTITY_FILE [LEAST_SECONDS]]] */
#define _POSIX_C_SOURCE 200809L

#include <stdio.h>
#include <stdlib.h>
#include <tallyho.h>

#ifdef _WIN32
#include <windows.h>

static double now(void) {
  LARGE_INTEGER count, rate;
  QueryPerformanceCounter(&count);
  QueryPerformanceFrequency(&rate);
  return (double)count.QuadPart / (double)rate.QuadPart;
}

static void wait_a_frame(void) { Sleep(10); }
#else
#include <time.h>

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void wait_a_frame(void) { nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL); }
#endif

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

static void print_report(tallyho_client client) {
  tallyho_level level = {.size = sizeof level};
  tallyho_stats stats = {.size = sizeof stats};
  uint32_t triangles = 0, movers = 0;
  tallyho_get_level(client, &level);
  tallyho_get_triangles(client, NULL, 0, &triangles);
  tallyho_get_movers(client, NULL, 0, &movers);
  tallyho_get_stats(client, &stats);
  printf("%s has %u triangles and %u movers; %u ms, %lu ticks compared, %lu mispredictions\n",
         level.name, triangles, movers, stats.round_trip_ms, (unsigned long)stats.ticks_compared,
         (unsigned long)stats.mispredictions);
}

/* Returns TALLYHO_OK when it is done, and otherwise what stopped it. */
static tallyho_result walk(tallyho_client client, double until) {
  tallyho_input input = {.size = sizeof input, .forward = 1};
  tallyho_event event = {.size = sizeof event};
  tallyho_player me = {.size = sizeof me};
  tallyho_vec3 start = {0, 0, 0};
  int has_gone_far = 0;
  for (;; wait_a_frame()) {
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
    tallyho_ability jump = {.size = sizeof jump};
    tallyho_get_ability(client, TALLYHO_ABILITY_JUMP, &jump);
    input.buttons = jump.ready && !input.buttons ? TALLYHO_BUTTON_JUMP : 0;

    const int others = count_other_players(client);
    has_gone_far = has_gone_far || ground_distance_squared(start, me.position) > 5 * 5;
    if (others > 0 && has_gone_far && now() >= until) {
      printf("walked to %.1f %.1f %.1f, and saw %d other players\n", me.position.x, me.position.y,
             me.position.z, others);
      print_report(client);
      return TALLYHO_OK;
    }
  }
}

int main(int argc, char** argv) {
  const tallyho_options options = {.size = sizeof options,
                                   .address = argc > 1 ? argv[1] : "127.0.0.1",
                                   .name = "walker",
                                   .identity_file = argc > 2 ? argv[2] : NULL,
                                   .space = TALLYHO_SPACE_Y_UP_RIGHT_HANDED};
  tallyho_client client = 0;
  tallyho_result result = tallyho_connect(&options, &client);
  if (result == TALLYHO_OK) result = walk(client, now() + (argc > 3 ? atof(argv[3]) : 0));

  if (result < 0) fprintf(stderr, "%s\n", tallyho_last_error());
  if (result == TALLYHO_ENDED) {
    tallyho_status status = {.size = sizeof status};
    tallyho_get_status(client, &status);
    fprintf(stderr, "%s\n", status.end_text);
  }
  tallyho_close(client);
  return result == TALLYHO_OK ? 0 : 1;
}
