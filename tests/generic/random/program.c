#include "tests/generic/random/program.h"

void program_block(struct program *program, uint32_t number) {
    must(ra_vec_push(&program->statements, (struct statement){.block = number}));
}

void program_op(struct program *program, struct ra_op_head head) {
    must(ra_vec_push(&program->statements, (struct statement){RA_NONE, head, program->operands.count, 0}));
}

void program_operand(struct program *program, struct ra_operand operand) {
    must(ra_vec_push(&program->operands, operand));
    ra_vec_last(&program->statements)->operand_count++;
}

void program_copy(struct program *program, struct ra_place to, struct ra_place from) {
    program_op(program, (struct ra_op_head){.kind = RA_OP_COPY});
    program_operand(program, ra_def(to));
    program_operand(program, ra_use(from));
}

void program_jump(struct program *program, uint32_t block) {
    program_op(program, (struct ra_op_head){.kind = RA_OP_JUMP});
    program_operand(program, ra_target(block));
}

void program_append(struct program *program, const struct program *more) {
    for (uint32_t i = 0; i < more->statements.count; i++) {
        struct statement statement = more->statements.at[i];
        statement.first_operand += program->operands.count;
        must(ra_vec_push(&program->statements, statement));
    }
    for (uint32_t i = 0; i < more->operands.count; i++)
        must(ra_vec_push(&program->operands, more->operands.at[i]));
}

void program_clear(struct program *program) {
    program->statements.count = program->operands.count = 0;
}

void program_free(struct program *program) {
    ra_vec_free(&program->statements);
    ra_vec_free(&program->operands);
}

bool program_build(const struct program *program, const struct machine *machine, const char *name,
                   struct ra_function *function) {
    ra_function_begin(function, name, nullptr, 0);
    if (machine->big_endian)
        ra_function_set_big_endian(function);
    for (uint32_t i = 0; i < machine->callee_saved_count; i++)
        ra_function_preserve(function, machine_place(machine, callee_saved_unit(machine, i), 1));
    for (uint32_t i = 0; i < program->statements.count; i++) {
        struct statement statement = program->statements.at[i];
        statement.head.tag = i + 1;
        if (statement.block != RA_NONE)
            ra_function_block(function, statement.block, 0);
        else
            ra_function_add(function, statement.head, &program->operands.at[statement.first_operand],
                            statement.operand_count);
    }
    return ra_function_finish(function, nullptr) == RA_OK;
}
