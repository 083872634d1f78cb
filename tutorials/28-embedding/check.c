#include "embedding.h"
#include "judge_views.h"

enum { ROOM = 16, UNSET = -1000 };

/* The tokens are those of the word, with a mark at each end. */
static void check_examples(const char *word, const int *tokens)
{
    trying("make_examples of \"%s\"", word);
    int ids[ROOM], labels[ROOM], n = (int)strlen(word) + 1;
    for (int i = 0; i < ROOM; i++)
        ids[i] = labels[i] = UNSET;
    int count = make_examples(word, ids, labels);
    suspect("never-ends", count == n - 1,
            "The last letter has an example too, whose label is the mark. Without it, a network "
            "would never learn to stop.");
    expect("the number of examples", count, n);
    for (int i = 0; i < n; i++) {
        insist(ids[i] != UNSET, "ids[%d] was not set", i);
        insist(labels[i] != UNSET, "labels[%d] was not set", i);
        suspect("not-shifted", labels[i] == ids[i] && labels[i] != MARK,
                "The label is the token itself, so a network would learn to copy. The ids start "
                "with the mark, and each label is the token that comes next.");
        expect(phrase("ids[%d]", i), ids[i], tokens[i]);
        suspect("a-is-the-mark", labels[i] == tokens[i + 1] - 1,
                "The id 0 belongs to the mark. So a is 1, and z is 26.");
        expect(phrase("labels[%d]", i), labels[i], tokens[i + 1]);
    }
    insist(ids[n] == UNSET && labels[n] == UNSET,
           "ids[%d] or labels[%d] was written to, and they need have room for only %d", n, n, n);
}

static const float counting[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};

static void check_small_table(void)
{
    const int ids[] = {2, 0, 2};
    Array table = argument("table", SHAPE(3, 2), counting);
    trying("y = embed of table = {{1, 2}, {3, 4}, {5, 6}} and ids = {2, 0, 2}%s", view_text());
    Array y = embed(table, ids, 3);
    suspect("ignores-ids", same_shape(y.shape, table.shape) && holds(y, counting),
            "That is row i of the table, and it should be row ids[i].");
    expect_array("y", y, SHAPE(3, 2), (float[]){5, 6, 1, 2, 5, 6});

    trying("embed_backward for ids = {2, 0, 2} and dy = {{1, 2}, {10, 20}, {100, 200}}%s",
           view_text());
    const float upstream[] = {1, 2, 10, 20, 100, 200}, once[] = {10, 20, 0, 0, 101, 202};
    Array dy = argument("dy", y.shape, upstream), dtable = argument("dtable", table.shape, NULL);
    embed_backward(ids, dy, dtable);
    suspect_untouched(dtable);
    suspect("repeat-lost", holds(dtable, (float[]){10, 20, 0, 0, 100, 200}),
            "Row 2 was looked up twice, and only one contribution arrived. Did you write = where "
            "+= belongs?");
    suspect("looks-up-again", holds(dtable, (float[]){100, 200, 1, 2, 100, 200}),
            "That looks up rows of dy. Go the other way: row i of dy belongs to row ids[i] of "
            "dtable.");
    expect_array("dtable", dtable, table.shape, once);
    expect_unchanged("dy", dy, upstream);

    trying("the same embed_backward again, into the same dtable");
    embed_backward(ids, dy, dtable);
    expect_doubled("dtable", dtable, once);
}

/* With fewer ids than the table has rows, and with more. */
static void check_other_shapes(void)
{
    Array table = argument("table", SHAPE(4, 3), counting);
    trying("y = embed of the one id 3, in a table (4, 3) that holds 1, 2, 3, ...%s", view_text());
    Array y = embed(table, (int[]){3}, 1);
    expect_array("y", y, SHAPE(1, 3), (float[]){10, 11, 12});
    insist(y.data != at(table, 3, 0), "y is a view of the table, and should be a copy");
    expect_unchanged("table", table, counting);

    const int ids[] = {1, 1, 0, 1};
    table = argument("table", SHAPE(2, 3), counting);
    trying("y = embed of table = {{1, 2, 3}, {4, 5, 6}} and ids = {1, 1, 0, 1}%s", view_text());
    expect_array("y", embed(table, ids, 4), SHAPE(4, 3),
                 (float[]){4, 5, 6, 4, 5, 6, 1, 2, 3, 4, 5, 6});

    trying("embed_backward for ids = {1, 1, 0, 1}, where dy is (4, 3) and holds 1, 2, 3, ...%s",
           view_text());
    Array dtable = argument("dtable", table.shape, NULL);
    embed_backward(ids, argument("dy", SHAPE(4, 3), counting), dtable);
    expect_array("dtable", dtable, table.shape, (float[]){7, 8, 9, 15, 18, 21});
}

static void check_fractions(void)
{
    const int ids[] = {1, 1};
    Array table = array(SHAPE(2, 1), (float[]){0.5F, -1.25F}), dtable = zeros(table.shape);
    trying("y = embed of table = {{0.5}, {-1.25}} and ids = {1, 1}");
    Array y = embed(table, ids, 2);
    expect_shape("y", y.shape, SHAPE(2, 1));
    suspect_whole_numbers();
    expect_numbers("y", y, (float[]){-1.25F, -1.25F});

    trying("embed_backward for ids = {1, 1} and dy = {{0.25}, {1.5}}");
    embed_backward(ids, array(y.shape, (float[]){0.25F, 1.5F}), dtable);
    suspect_whole_numbers();
    expect_numbers("dtable", dtable, (float[]){0, 1.75F});
}

void check(void)
{
    set_tolerance(1e-6);
    check_examples("be", (int[]){MARK, 2, 5, MARK});
    check_examples("a", (int[]){MARK, 1, MARK});
    check_examples("pizza", (int[]){MARK, 16, 9, 26, 26, 1, MARK});
    const char *names[] = {"", "table", "dy", "dtable"};
    for (size_t n = 0; n < sizeof names / sizeof *names; n++) {
        viewed = names[n];
        check_small_table();
        check_other_shapes();
    }
    check_fractions();
}
