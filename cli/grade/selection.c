/* Selects the lessons to grade, from the options --unit and --only. */
#include "../common/options.h"
#include "../common/wording.h"
#include "gradebook.h"

static words items_of(words lists)
{
    return lists.count > 0 ? split(joined(lists, ","), ',') : lists;
}

/* "1", "Scalars" and "1: Scalars" all name the unit "1: Scalars". */
static bool is_in_unit(const lesson *l, const char *name)
{
    words parts = split(l->unit ? l->unit : "", ':');
    return l->unit && (same(name, l->unit) || same(name, trimmed(parts.at[0])) ||
                       same(name, trimmed(parts.at[parts.count - 1])));
}

static void choose_unit(const course *c, const char *name, bool *chosen)
{
    bool any = false;
    for (int i = 0; i < c->count; i++)
        if (is_in_unit(&c->lessons[i], name))
            chosen[i] = any = true;
    if (!any)
        misuse("%s has no unit %s", c->folder, cited(name));
}

/* One lesson, or a range such as 3-5. */
static void choose_range(const course *c, const char *name, bool *chosen)
{
    const lesson *first = find_lesson(c, name), *last = first;
    words ends = split(name, '-');
    if (!first && ends.count == 2)
        first = find_lesson(c, ends.at[0]), last = find_lesson(c, ends.at[1]);
    if (!first || !last || first > last)
        misuse("%s has no lesson or range of lessons called %s", c->folder, cited(name));
    for (const lesson *l = first; l <= last; l++)
        chosen[l - c->lessons] = true;
}

void choose_lessons(gradebook *g, words units, words names)
{
    const course *c = g->course;
    bool *chosen = arena_alloc((size_t)c->count * sizeof *chosen);
    units = items_of(units), names = items_of(names);
    for (int i = 0; i < units.count; i++)
        choose_unit(c, trimmed(units.at[i]), chosen);
    for (int i = 0; i < names.count; i++)
        choose_range(c, trimmed(names.at[i]), chosen);
    g->lessons = arena_alloc((size_t)c->count * sizeof(const lesson *));
    for (int i = 0; i < c->count; i++)
        if (chosen[i] || units.count + names.count == 0)
            g->lessons[g->lesson_count++] = &c->lessons[i];
}
