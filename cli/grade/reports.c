/* Writes the marks as CSV for a spreadsheet, as text for a person, or as JSON for Gradescope. */
#include <stdio.h>

#include "../common/wording.h"
#include "base/json.h"
#include "gradebook.h"

void write_csv(const gradebook *g)
{
    fputs("student", stdout);
    for (int i = 0; i < g->lesson_count; i++)
        printf(",%s", as_cell(g->lessons[i]->name));
    puts(",course_version");
    for (const submission *s = g->rows; s < g->rows + g->row_count; s++) {
        fputs(as_cell(s->name), stdout);
        for (const mark *m = s->marks; m < s->marks + g->lesson_count; m++)
            fputs(m->status == UNGRADED ? "," : m->status == EARNED ? ",1" : ",0", stdout);
        printf(",%s\n", g->version);
    }
}

static int score_of(const gradebook *g, const submission *s)
{
    int score = 0;
    for (int i = 0; i < g->lesson_count; i++)
        score += s->marks[i].status == EARNED;
    return score;
}

static words feedback_of(const mark *m)
{
    words lines = lines_of(text("%s%s", m->status == UNGRADED ? "Not graded:\n" : "", m->feedback));
    for (int i = 0; i < lines.count; i++)
        lines.at[i] = shown(replaced(lines.at[i], '\t', " "));
    return lines;
}

void write_feedback(const gradebook *g)
{
    for (const submission *s = g->rows; s < g->rows + g->row_count; s++) {
        printf("%s%s: %d of %d, by course version %s\n", s == g->rows ? "" : "\n", shown(s->name),
               score_of(g, s), g->lesson_count, g->version);
        for (int i = 0; i < g->lesson_count; i++)
            printf("  %s\n    %s\n", g->lessons[i]->name,
                   joined(feedback_of(&s->marks[i]), "\n    "));
    }
}

static void write_test(sg_json *json, const lesson *l, const mark *m)
{
    sg_json_open(json, NULL, '{');
    sg_json_string(json, "number", text("%d", l->number));
    sg_json_string(json, "name", l->title);
    sg_json_integer(json, "score", m->status == EARNED);
    sg_json_integer(json, "max_score", 1);
    sg_json_string(json, "output", joined(feedback_of(m), "\n"));
    sg_json_close(json, '}');
}

void write_gradescope(const gradebook *g)
{
    const submission *s = &g->rows[0];
    sg_json json = {.file = stdout, .markup = SG_JSON};
    sg_json_open(&json, NULL, '{');
    sg_json_new_line(&json, 2);
    sg_json_integer(&json, "score", score_of(g, s));
    sg_json_new_line(&json, 2);
    sg_json_string(
        &json, "output",
        s->problem ? text("This submission was not checked: %s.", s->problem)
                   : text("Passed %d of %s.", score_of(g, s), counted(g->lesson_count, "lesson")));
    sg_json_new_line(&json, 2);
    sg_json_open(&json, "extra_data", '{');
    sg_json_string(&json, "course_version", g->version);
    sg_json_close(&json, '}');

    sg_json_new_line(&json, 2);
    sg_json_open(&json, "tests", '[');
    for (int i = 0; i < g->lesson_count; i++) {
        sg_json_new_line(&json, 4);
        write_test(&json, g->lessons[i], &s->marks[i]);
    }
    sg_json_new_line(&json, 2);
    sg_json_close(&json, ']');
    sg_json_new_line(&json, 0);
    sg_json_close(&json, '}');
    putchar('\n');
}
