#include "attention.h"
#include "judge_views.h"

typedef struct {
    const char *name;
    int n, width, value_width;
    float q[12], k[12], v[12], dy[12];
    float p[16], y[12], dq[12], dk[12], dv[12]; /* by PyTorch's scaled_dot_product_attention */
} Case;

static const Case in_the_text = {
    "the q, k and v of the lesson's text",
    3,
    4,
    2,
    .q = {1, 0, 0, 1, 2, 2, 0, 0, 0, 0, 2, 2},
    .k = {1, 1, 0, 0, 0, 0, 1, 1, 1, 0, 1, 0},
    .v = {10, 0, 0, 10, 5, 5},
    .dy = {0, 0, 0, 0, 1, 0},
    .p = {1, 0, 0, 0.880797F, 0.119203F, 0, 0.090031F, 0.665241F, 0.244728F},
    .y = {10, 0, 8.807971F, 1.192029F, 2.123948F, 7.876052F},
    .dq = {0, 0, 0, 0, 0, 0, 0, 0, 0.706469F, 0.354543F, -0.354543F, -0.706469F},
    .dk = {0, 0, 0.709086F, 0.709086F, 0, 0, -1.412937F, -1.412937F, 0, 0, 0.703852F, 0.703852F},
    .dv = {0.090031F, 0, 0.665241F, 0, 0.244728F, 0},
};

static const Case four_tokens = {
    "q and k of the shape (4, 2), and v of (4, 3)",
    4,
    2,
    3,
    .q = {1, -1, 0.5F, 2, -1, 1, 2, 0.5F},
    .k = {2, 1, -1, 0.5F, 0, -2, 1, 1},
    .v = {1, 2, 3, -1, 0, 2, 4, -2, 1, 0, 3, -3},
    .dy = {1, 0, -1, 2, 1, 0, -1, 3, 1, 0.5F, -2, 1},
    .p = {1, 0, 0, 0, 0.854180F, 0.145820F, 0, 0, 0.136039F, 0.796884F, 0.067077F, 0, 0.783931F,
          0.009440F, 0.016042F, 0.190587F},
    .y = {1, 2, 3, 0.708360F, 1.708360F, 2.854180F, -0.392539F, 0.137925F, 2.068962F, 0.838661F,
          2.107538F, 1.814955F},
    .dq = {0, 0, 1.585348F, 0.264225F, 0.915658F, 1.654605F, 0.672495F, -0.317242F},
    .dk = {1.412930F, 1.960286F, -0.288038F, -0.975002F, 0.766999F, -0.512311F, -1.891891F,
           -0.472973F},
    .dv = {2.964286F, -0.305566F, -0.080030F, -0.500524F, 2.517594F, 0.806324F, -0.059055F,
           0.169145F, 0.083119F, 0.095293F, -0.381174F, 0.190587F},
};

/* Where all scores are 0, only the mask is at work. */
static void check_mask(void)
{
    trying("p = attention_weights for two tokens, where q and k are all zeros");
    Array p = attention_weights(zeros(SHAPE(2, 1)), zeros(SHAPE(2, 1)));
    expect_shape("p", p.shape, SHAPE(2, 2));
    suspect("sees-the-future", holds(p, (float[]){0.5F, 0.5F, 0.5F, 0.5F}),
            "Token 0 looks at token 1, which comes later. Set that score to -INFINITY. A score of "
            "0 is not enough, since exp(0) is 1.");
    suspect("masks-afterwards", holds(p, (float[]){0.5F, 0, 0.5F, 0.5F}),
            "Row 0 does not add up to 1. Mask the scores, before the softmax.");
    suspect("masks-the-past", holds(p, (float[]){0.5F, 0.5F, 0, 1}),
            "The wrong half is hidden. Row i is the token that looks, and it must not see j > i.");
    suspect("masks-itself", isnan(*at(p, 0, 0)) || holds(p, (float[]){0.5F, 0.5F, 1, 0}),
            "Token 0 has nothing left to look at. A token may see itself, so hide only j > i.");
    expect_numbers("p", p, (float[]){1, 0, 0.5F, 0.5F});

    trying("p = attention_weights for q = {{1}, {1}} and k = {{-5000}, {5000}}");
    p = attention_weights(array(SHAPE(2, 1), (float[]){1, 1}),
                          array(SHAPE(2, 1), (float[]){-5000, 5000}));
    suspect("overflows", isnan(*at(p, 0, 0)) || isnan(*at(p, 1, 1)),
            "An exp was infinite, or all of a row's were 0. Mask first, and then call softmax, "
            "which takes care of that.");
    suspect("weak-mask", *at(p, 0, 1) > 0.5F && *at(p, 1, 1) > 0.5F,
            "A score can be lower than the number that you mask with. Use -INFINITY.");
    expect_numbers("p", p, (float[]){1, 0, 0, 1});
}

static void check_root(void)
{
    trying("p = attention_weights for two tokens of width 4, where the last query's dot products "
           "with the keys are 4 and 0");
    Array q = array(SHAPE(2, 4), (float[]){0, 0, 0, 0, 1, 1, 1, 1});
    Array p = attention_weights(q, array(q.shape, (float[]){1, 1, 1, 1, 0, 0, 0, 0}));
    double score = log((double)*at(p, 1, 0) / *at(p, 1, 1));
    suspect("wrong-root", near(score, 4) || near(score, 1) || near(score, 4 / sqrt(2)),
            "The scores should be 2 and 0. Divide by the square root of the width, "
            "q.shape.size[1].");
    expect_numbers("p", p, (float[]){1, 0, 0.880797F, 0.119203F});
}

/* By hand: the weighted averages of dp are 3, 5 and 2. */
static void check_scores_gradient(void)
{
    trying("dz = scores_gradient for p = {{1, 0, 0}, {0.5, 0.5, 0}, {0.5, 0.25, 0.25}} and dp = "
           "{{3, 1, 7}, {2, 8, 7}, {4, 0, 0}}%s",
           view_text());
    Array p = argument("p", SHAPE(3, 3), (float[]){1, 0, 0, 0.5F, 0.5F, 0, 0.5F, 0.25F, 0.25F});
    Array dz = scores_gradient(p, argument("dp", p.shape, (float[]){3, 1, 7, 2, 8, 7, 4, 0, 0}));
    expect_shape("dz", dz.shape, p.shape);
    suspect("own-weight-only", !viewed[0] && *at(dz, 2, 0) != 0 && *at(dz, 2, 1) == 0,
            "Raising one score lowers all the other weights of its row. Take the row's weighted "
            "average off each dp.");
    suspect("plain-average", near(*at(dz, 2, 0), 0.5 * (4 - 4.0 / 3)),
            "The average is weighted: it is the sum of p[j] * dp[j].");
    suspect("divided-average", near(*at(dz, 2, 0), 0.5 * (4 - 2.0 / 3)),
            "Do not divide the average by the length of the row. It is a weighted average, and its "
            "weights p add up to 1 already.");
    expect_array("dz", dz, p.shape, (float[]){0, 0, 0, -1.5F, 1.5F, 0, 1, -0.5F, -0.5F});
}

static void suspect_width_of_v(bool sign)
{
    suspect("width-of-v", sign,
            "That is divided by the root of v's width. Use the same root as forward, that of "
            "q.shape.size[1].");
}

static void suspect_late_root(bool sign)
{
    suspect("divides-afterwards", sign,
            "What the gradient held before was divided by the root too. Divide dz first, and then "
            "call add_product.");
}

static void check_case(const Case *c)
{
    Shape keys = SHAPE(c->n, c->width), values = SHAPE(c->n, c->value_width);
    Array q = argument("q", keys, c->q), k = argument("k", keys, c->k),
          v = argument("v", values, c->v);
    trying("p = attention_weights for %s%s", c->name, view_text());
    expect_array("p", attention_weights(q, k), SHAPE(c->n, c->n), c->p);
    trying("y = attention for %s%s", c->name, view_text());
    expect_array("y", attention(q, k, v), values, c->y);

    trying("attention_backward for %s%s", c->name, view_text());
    Array dq = argument("dq", keys, NULL), dk = argument("dk", keys, NULL);
    Array dv = argument("dv", values, NULL), dy = argument("dy", values, c->dy);
    attention_backward(q, k, v, dy, dq, dk, dv);
    bool first = c == &in_the_text && !viewed[0];
    if (first)
        suspect_untouched(dv);
    suspect("dv-not-transposed", first && near(*at(dv, 2, 0), c->dv[4]),
            "Value j went into y with the weights in column j of p. So p must be transposed.");
    expect_array("dv", dv, values, c->dv);
    suspect(
        "root-lost-backward", first && near(*at(dq, 2, 0), 2 * c->dq[8]),
        "That is too large by the root of the width. Forward divided by it, so backward does too.");
    suspect_width_of_v(first && near(*at(dq, 2, 0), sqrt(2) * c->dq[8]));
    expect_array("dq", dq, keys, c->dq);
    suspect("dk-not-transposed", first && near(*at(dk, 0, 2), 0) && !near(*at(dk, 2, 0), 0),
            "Key j made column j of the scores. So for dk, dz must be transposed.");
    suspect_width_of_v(first && near(*at(dk, 0, 2), sqrt(2) * c->dk[2]));
    expect_array("dk", dk, keys, c->dk);
    expect_unchanged("q", q, c->q);
    expect_unchanged("k", k, c->k);
    expect_unchanged("v", v, c->v);
    expect_unchanged("dy", dy, c->dy);

    trying("attention_backward twice, into the same dq, dk and dv, for %s", c->name);
    attention_backward(q, k, v, dy, dq, dk, dv);
    expect_doubled("dv", dv, c->dv);
    suspect_late_root(first && near(*at(dq, 2, 0), 1.5 * c->dq[8]));
    expect_doubled("dq", dq, c->dq);
    suspect_late_root(first && near(*at(dk, 0, 2), 1.5 * c->dk[2]));
    expect_doubled("dk", dk, c->dk);
}

void check(void)
{
    set_tolerance(1e-4);
    check_mask();
    check_root();
    trying("y = attention for one token, with q = {{2}}, k = {{3}} and v = {{4, 5}}");
    expect_array("y",
                 attention(array(SHAPE(1, 1), (float[]){2}), array(SHAPE(1, 1), (float[]){3}),
                           array(SHAPE(1, 2), (float[]){4, 5})),
                 SHAPE(1, 2), (float[]){4, 5});
    const char *of_softmax[] = {"", "p", "dp"},
               *names[] = {"", "q", "k", "v", "dy", "dq", "dk", "dv"};
    for (size_t n = 0; n < sizeof of_softmax / sizeof *of_softmax; n++) {
        viewed = of_softmax[n];
        check_scores_gradient();
    }
    for (size_t n = 0; n < sizeof names / sizeof *names; n++) {
        viewed = names[n];
        check_case(&in_the_text);
        check_case(&four_tokens);
    }
}
