#include "tests/generic/random/allocator.h"

#include <string.h>

struct move {
    uint32_t to, from, width;
};

struct moves {
    struct move at[MOST_VARIABLES * HOME_COUNT];
    uint32_t count;
};

/* A derived variable may be carried into any block where it could also be computed. */
static bool carries(const struct allocator *allocator, uint32_t block, uint32_t variable, bool is_at_hand) {
    const struct variable *carried = &allocator->source->variables[variable];
    variable_set live = allocator->source->blocks.at[block].live;
    if (!is_derived(carried))
        return live & only(variable);
    return !(carried->roots & ~live) && one_in(allocator->random, is_at_hand ? 2 : 6);
}

/* On another edge the variables may differ, so here no two share a unit. */
void choose_entry(struct allocator *allocator, uint32_t block, const struct edge *edge) {
    static const uint8_t idle[WIDEST];
    if (allocator->entries[block].is_chosen)
        return;
    struct allocator entry = *allocator;
    variable_set homeless = 0;
    forget(&entry, ~(variable_set)0);
    memset(entry.locks, 0, sizeof entry.locks);
    for (uint32_t i = 0; i < allocator->source->variable_count; i++) {
        const uint8_t *homes = allocator->homes.of[edge ? source_incoming(allocator->source, edge, i) : i];
        if (!carries(allocator, block, i, homes[IN_REGISTER] != NOWHERE))
            continue;
        homeless |= only(i);
        for (uint32_t home = 0; home < HOME_COUNT; home++) {
            if (homes[home] == NOWHERE || one_in(allocator->random, homeless & only(i) ? 16 : 2) ||
                memcmp(&entry.locks[homes[home]], idle, width_of(allocator, i)) != 0)
                continue;
            set_home(&entry, i, homes[home]);
            lock_units(&entry, homes[home], width_of(allocator, i), WRITTEN);
            homeless &= ~only(i);
        }
    }
    for (uint32_t i = 0; i < allocator->source->variable_count; i++)
        if (homeless & only(i))
            set_home(&entry, i, free_units(&entry, width_of(allocator, i), true));
    allocator->entries[block] = (struct entry){entry.homes, true};
}

static void gather_moves(struct allocator *allocator, const struct edge *edge, struct moves *moves) {
    const struct homes *wanted = &allocator->entries[edge->to].homes;
    for (uint32_t i = 0; i < allocator->source->variable_count; i++) {
        for (uint32_t home = 0; home < HOME_COUNT; home++) {
            if (wanted->of[i][home] == NOWHERE)
                continue;
            uint32_t incoming = source_incoming(allocator->source, edge, i);
            struct move move = {wanted->of[i][home], fetch(allocator, incoming), width_of(allocator, i)};
            lock_units(allocator, move.to, move.width, WRITTEN);
            if (allocator->homes.of[incoming][home] != move.to)
                moves->at[moves->count++] = move;
        }
    }
}

static void emit_at_once(struct allocator *allocator, const struct moves *moves) {
    program_op(allocator->out, (struct ra_op_head){.kind = RA_OP_COPY});
    for (const struct move *move = moves->at; move < moves->at + moves->count; move++) {
        program_operand(allocator->out, ra_def(machine_place(allocator->machine, move->to, move->width)));
        program_operand(allocator->out, ra_use(machine_place(allocator->machine, move->from, move->width)));
    }
}

/* A move that still has to read what `move` would overwrite. */
static struct move *blocker_of(struct moves *moves, const struct move *move) {
    for (struct move *other = moves->at; other < moves->at + moves->count; other++)
        if (other != move && units_overlap(other->from, other->width, move->to, move->width))
            return other;
    return nullptr;
}

static void emit_in_turn(struct allocator *allocator, struct moves *moves) {
    while (moves->count) {
        struct move *move = moves->at;
        while (move < moves->at + moves->count && blocker_of(moves, move))
            move++;
        if (move < moves->at + moves->count) {
            emit_move(allocator, move->to, move->from, move->width);
            *move = moves->at[--moves->count];
            continue;
        }
        struct move *blocker = blocker_of(moves, moves->at);
        uint32_t scratch = free_units(allocator, blocker->width, true);
        lock_units(allocator, scratch, blocker->width, WRITTEN);
        emit_move(allocator, scratch, blocker->from, blocker->width);
        blocker->from = scratch;
    }
}

void resolve_edge(struct allocator *allocator, const struct edge *edge) {
    struct moves moves = {};
    choose_entry(allocator, edge->to, edge);
    gather_moves(allocator, edge, &moves);
    if (moves.count && allocator->machine->has_lanes && one_in(allocator->random, 4))
        emit_at_once(allocator, &moves);
    else
        emit_in_turn(allocator, &moves);
    memset(allocator->locks, 0, sizeof allocator->locks);
}
