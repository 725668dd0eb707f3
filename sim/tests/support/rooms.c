#include "tests/support/rooms.h"

#include <stdio.h>

static const double CELL = 16;
static const double SIDE = 16 * QS_ROOM_CELLS;

/* Slopes both ways, a gentle one, a half, a one-way cell, a thin diagonal and a notch. */
static const struct {
    qs_vec2 points[5];
    size_t count;
} kinds[QS_ROOM_KINDS + 1] = {{{{0, 1}, {1, 0}, {1, 1}}, 3},
                              {{{0, 0}, {1, 1}, {0, 1}}, 3},
                              {{{0, 1}, {1, 0.5}, {1, 1}}, 3},
                              {{{0, 0.5}, {1, 0.5}, {1, 1}, {0, 1}}, 4},
                              {{{0, 0}, {1, 0}, {1, 1}, {0, 1}}, 4},
                              {{{0, 0}, {1, 1}}, 2},
                              {{{0, 0}, {0.5, 0.5}, {1, 0}, {1, 1}, {0, 1}}, 5},
                              {{{0, 0}, {1, 0}, {1, 1}, {0, 1}}, 4}};
enum {
    ONE_WAY_KIND = 4
};

/* ---- Making a room ---- */

static double any_number(qs_room *room, double low, double high)
{
    double number = qs_random_between(&room->random, low, high);
    return room->on_lattice ? 2 * ceil(number / 2) : number;
}

static qs_vec2 any_velocity(qs_room *room, double least, double most)
{
    double speed = qs_random_log_between(&room->random, least, most);
    if (!room->on_lattice)
        return qs_room_polar(speed, qs_random_between(&room->random, 0, 360));
    double x = qs_random_below(&room->random, 5) - 2.0;
    return qs_scale((qs_vec2){x, qs_random_below(&room->random, 5) - 2.0}, 60 * ceil(speed / 120));
}

static void finish_part(qs_room_part *part)
{
    part->def.point_count = part->count;
    part->turn = qs_room_polar(1, part->def.angle);
    part->box = (qs_rect){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (size_t i = 0; i < part->count; i++) {
        qs_vec2 corner = qs_rotate(part->points[i], part->turn);
        part->extent = fmax(part->extent, qs_length(corner) + part->def.radius);
        part->box =
            qs_rect_union(part->box, qs_rect_grow((qs_rect){corner, corner}, part->def.radius));
    }
}

static void make_box(qs_room_part *part, double x, double y)
{
    part->def.shape = QS_POLYGON;
    part->count = 4;
    for (int i = 0; i < 4; i++)
        part->points[i] = (qs_vec2){i == 1 || i == 2 ? x : -x, i < 2 ? -y : y};
}

static qs_room_part any_part(qs_room *room, double size)
{
    qs_room_part part = {.def = qs_body_defaults(), .count = 1, .is_body = true};
    qs_random *random = &room->random;
    uint32_t kind = qs_random_below(random, 10);
    if (kind < 3) {
        part.def.radius = kind ? any_number(room, size / 20, size) : 0;
    } else if (kind < 6) {
        double x = any_number(room, size / 20, size);
        make_box(&part, x, any_number(room, size / 20, size));
    } else if (kind < 8) {
        part.def.shape = QS_POLYGON;
        part.count = 4 + qs_random_below(random, 4);
        for (size_t i = 0; i < part.count; i++) {
            double degrees =
                ((double)i + qs_random_between(random, 0, 0.4)) * 360 / (double)part.count;
            part.points[i] = qs_room_polar(size * qs_random_between(random, 0.3, 1), degrees);
        }
    } else {
        part.def.shape = QS_CHAIN;
        part.count = kind == 8 ? 2 : 4;
        for (size_t i = 0; i < part.count; i++) {
            part.points[i].x = any_number(room, -size, size);
            part.points[i].y = any_number(room, -size, size);
        }
    }
    if (kind >= 3 && qs_test_one_in(random, 4))
        part.def.radius = any_number(room, size / 50, size / 4);
    if (!room->on_lattice && qs_test_one_in(random, 2))
        part.def.angle = qs_random_between(random, 0, 360);
    part.def.position.x = room->origin.x + any_number(room, 0, SIDE);
    part.def.position.y = room->origin.y + any_number(room, 0, SIDE);
    finish_part(&part);
    return part;
}

static void add_tile(qs_room *room, int column, int row, size_t kind)
{
    qs_room_part *part = &room->walls[room->wall_count++];
    *part = (qs_room_part){.def = qs_body_defaults(), .count = kinds[kind].count};
    room->tiles[row * QS_ROOM_CELLS + column] = (uint8_t)(kind + 1);
    part->def.shape = part->count > 2 ? QS_POLYGON : QS_CHAIN;
    part->def.is_static = true;
    part->def.one_way.y = kind == ONE_WAY_KIND ? -1 : 0;
    part->def.position = qs_add(room->origin, (qs_vec2){(column + 0.5) * CELL, (row + 0.5) * CELL});
    for (size_t i = 0; i < part->count; i++)
        part->points[i] = qs_scale(qs_sub(kinds[kind].points[i], (qs_vec2){0.5, 0.5}), CELL);
    finish_part(part);
}

static void add_bounds(qs_room *room)
{
    for (int side = 0; side < 4; side++) {
        qs_room_part *part = &room->walls[room->wall_count++];
        *part = (qs_room_part){.def = qs_body_defaults()};
        make_box(part, SIDE, SIDE);
        part->def.is_static = true;
        part->def.position = qs_add(room->origin, (qs_vec2){SIDE / 2, SIDE / 2});
        double *across = side < 2 ? &part->def.position.x : &part->def.position.y;
        *across += side % 2 ? 1.5 * SIDE : -1.5 * SIDE;
        finish_part(part);
    }
}

static void add_blocker(qs_room *room, bool moves)
{
    qs_room_part part = any_part(room, 24);
    if (qs_test_one_in(&room->random, 5)) {
        part.def.angle = part.def.radius = part.extent = 0;
        make_box(&part, any_number(room, 4, 30), 2);
        part.def.one_way.y = -1;
        finish_part(&part);
    }
    part.def.blocks = 1;
    part.def.layer = 1;
    part.def.is_static = !moves;
    if (moves) {
        part.def.velocity = any_velocity(room, 20, 3000);
        part.def.on_wall = QS_WALL_BOUNCE;
        if (qs_is_zero(part.def.one_way) && qs_test_one_in(&room->random, 12))
            part.def.spin = qs_random_between(&room->random, -1500, 1500);
    }
    room->walls[room->wall_count++] = part;
}

void qs_room_make(qs_room *room, uint64_t seed)
{
    *room = (qs_room){.random = qs_random_stream(seed, "rooms")};
    qs_random *random = &room->random;
    room->on_lattice = qs_test_one_in(random, 2);
    room->has_movers = qs_test_one_in(random, 4);
    if (!room->on_lattice && qs_test_one_in(random, 2))
        room->origin = qs_test_vector(random, qs_random_log_between(random, 1, 3000));
    add_bounds(room);
    uint32_t sparseness = 3 + qs_random_below(random, 16);
    for (int cell = 0; cell < QS_ROOM_CELLS * QS_ROOM_CELLS; cell++) {
        /* Runs of one kind make seams. */
        bool repeats = cell > 0 && room->tiles[cell - 1] && qs_test_one_in(random, 2);
        if (repeats || qs_test_one_in(random, 2 * sparseness))
            add_tile(room, cell % QS_ROOM_CELLS, cell / QS_ROOM_CELLS,
                     repeats                     ? room->tiles[cell - 1] - 1U
                     : qs_test_one_in(random, 2) ? QS_ROOM_KINDS
                                                 : qs_random_below(random, QS_ROOM_KINDS));
    }
    for (uint32_t i = qs_random_below(random, 5); i > 0; i--)
        add_blocker(room, false);
    for (uint32_t i = room->has_movers ? 1 + qs_random_below(random, 3) : 0; i > 0; i--)
        add_blocker(room, true);
}

qs_room_part qs_room_shot(qs_room *room)
{
    qs_random *random = &room->random;
    qs_room_part part = any_part(room, 8);
    part.def.group = 1;
    part.def.velocity = any_velocity(room, 30, qs_test_one_in(random, 1000) ? 1e6 : 2e4);
    part.def.on_wall = (qs_wall_action)qs_random_below(random, qs_test_one_in(random, 8) ? 4 : 2);
    part.def.acceleration.y = qs_test_one_in(random, 4) ? 3600 : 0;
    part.def.spin = qs_test_one_in(random, 64) ? qs_random_between(random, -1000, 1000) : 0;
    return part;
}

/* ---- As a world, and as a scenario ---- */

qs_body_id qs_room_add(qs_world *world, const qs_room_part *part)
{
    qs_body_def def = part->def;
    def.points = part->points;
    return qs_test_add(world, def);
}

qs_world *qs_room_world(const qs_room *room, qs_world_def def, const char *settings,
                        qs_body_id *ids)
{
    qs_tile_kind tile_kinds[QS_ROOM_KINDS];
    for (size_t i = 0; i < QS_ROOM_KINDS; i++) {
        tile_kinds[i] = qs_tile_kind_defaults();
        tile_kinds[i].shape = kinds[i].count > 2 ? QS_POLYGON : QS_SEGMENT;
        tile_kinds[i].points = kinds[i].points;
        tile_kinds[i].point_count = kinds[i].count;
        tile_kinds[i].one_way.y = i == ONE_WAY_KIND ? -1 : 0;
    }
    qs_rect bounds = {room->origin, qs_add(room->origin, (qs_vec2){SIDE, SIDE})};
    def.bounds = &bounds;
    def.tiles = room->tiles;
    def.tile_columns = def.tile_rows = QS_ROOM_CELLS;
    def.tile_origin = room->origin;
    def.tile_kinds = tile_kinds;
    def.tile_kind_count = QS_ROOM_KINDS;
    qs_world *world = qs_test_world(def, settings);
    for (size_t i = 0; i < room->wall_count; i++)
        ids[i] = room->walls[i].is_body ? qs_room_add(world, &room->walls[i]) : 0;
    return world;
}

static void print_points(FILE *out, const qs_vec2 *points, size_t count)
{
    for (size_t i = 0; i < count; i++)
        fprintf(out, "%s[%.17g, %.17g]", i ? ", " : "[", points[i].x, points[i].y);
    fputs("]", out);
}

/* A scenario cannot give a longer chain a radius. */
static void print_shape(FILE *out, const qs_room_part *part)
{
    const qs_vec2 *ends = part->points;
    double radius = part->def.radius;
    if (part->def.shape == QS_CIRCLE) {
        fprintf(out, "{\"circle\": %.17g", radius);
    } else if (part->count == 2) {
        fprintf(
            out,
            "{\"capsule\": {\"from\": [%.17g, %.17g], \"to\": [%.17g, %.17g], \"radius\": %.17g}",
            ends[0].x, ends[0].y, ends[1].x, ends[1].y, radius);
    } else {
        if (part->def.shape == QS_CHAIN)
            fputs("{\"chain\": ", out);
        else
            fprintf(out, "{\"round\": %.17g, \"polygon\": ", radius);
        print_points(out, part->points, part->count);
    }
}

static void print_part(FILE *out, const qs_room_part *part)
{
    static const char *const actions[] = {"slide", "bounce", "stop", "remove"};
    const qs_body_def *def = &part->def;
    print_shape(out, part);
    fprintf(out,
            ", \"position\": [%.17g, %.17g], \"velocity\": [%.17g, %.17g], \"angle\": %.17g, "
            "\"spin\": %.17g, \"acceleration\": [0, %g], \"on_wall\": \"%s\"%s%s%s}",
            def->position.x, def->position.y, def->velocity.x, def->velocity.y, def->angle,
            def->spin, def->acceleration.y, actions[def->on_wall],
            def->is_static ? ", \"static\": true" : "",
            def->blocks ? ", \"layer\": \"wall\", \"blocks\": [\"default\"]" : ", \"group\": 1",
            def->one_way.y != 0 ? ", \"one_way\": true" : "");
}

void qs_room_print(FILE *out, const qs_room *room, const qs_room_part *shots, size_t count,
                   int frames)
{
    qs_vec2 at = room->origin;
    fprintf(out,
            "{\"frames\": %d, \"pipeline\": {\"response\": \"block\"}, \"bounds\": [%.17g, %.17g, "
            "%.17g, %.17g],\n\"tiles\": {\"origin\": [%.17g, %.17g], \"legend\": {",
            frames, at.x, at.y, at.x + SIDE, at.y + SIDE, at.x, at.y);
    for (size_t i = 0; i < QS_ROOM_KINDS; i++) {
        fprintf(out, "%s\"%zu\": {%s\"%s\": ", i ? ", " : "", i + 1,
                i == ONE_WAY_KIND ? "\"one_way\": true, " : "",
                kinds[i].count > 2 ? "polygon" : "segment");
        print_points(out, kinds[i].points, kinds[i].count);
        fputs("}", out);
    }
    for (int cell = 0; cell < QS_ROOM_CELLS * QS_ROOM_CELLS; cell++)
        fprintf(out, "%s%c",
                cell == 0              ? "}, \"rows\": [\n\""
                : cell % QS_ROOM_CELLS ? ""
                                       : "\",\n\"",
                ".1234567#"[room->tiles[cell]]);
    fputs("\"]},\n\"bodies\": [\n", out);
    for (size_t i = 0; i < room->wall_count; i++) {
        if (room->walls[i].is_body) {
            print_part(out, &room->walls[i]);
            fputs(",\n", out);
        }
    }
    for (size_t i = 0; i < count; i++) {
        fputs(i ? ",\n" : "", out);
        print_part(out, &shots[i]);
    }
    fputs("]}\n", out);
}
