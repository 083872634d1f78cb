/* Builds the op that a reference case names. */
#include "reference.h"
#include "rules.h"

/* With the running averages that generate.py gives it. */
static sg_tensor *batch_norm(sg_tensor **x, bool training)
{
    sg_tensor *mean = sg_buffer(g, x[1]->data, NULL), *variance = sg_buffer(g, x[1]->data, NULL);
    sg_set(mean, 0.5);
    sg_set(variance, 2);
    sg_training(g, training);
    return sg_batch_norm(x[0], mean, variance, x[1], x[2], 0.1, 1e-5);
}

/* The arguments are the smoothing, per_row, and then any class weights. */
static sg_tensor *cross_entropy_with(const reference *c, sg_tensor **x)
{
    sg_tensor *weights = sg_const(g, sg_view(c->arguments + 2, SG_SHAPE(c->argument_count - 2)));
    weights = c->argument_count > 2 ? sg_cast(weights, x[0]->data.dtype) : NULL;
    return sg_cross_entropy_with(x[0], x[1], .label_smoothing = c->arguments[0],
                                 .per_row = c->arguments[1] != 0, .class_weights = weights);
}

/* The cases whose result does not have the name of the case. For any other, this gives NULL. */
static sg_tensor *build_composed(const reference *c, sg_tensor **x)
{
    const double *a = c->arguments;
    return strcmp(c->name, "cross_entropy_with") == 0  ? cross_entropy_with(c, x)
           : strcmp(c->name, "clamp") == 0             ? sg_clamp(x[0], a[0], a[1])
           : strcmp(c->name, "leaky_relu_number") == 0 ? sg_leaky_relu(x[0], a[0])
           : strcmp(c->name, "elu_number") == 0        ? sg_elu(x[0], a[0])
                                                       : NULL;
}

static sg_tensor *build_named(const reference *c, sg_tensor **x)
{
    int a[MOST_ARGUMENTS];
    sg_shape shape = {.rank = c->argument_count};
    for (int i = 0; i < MOST_ARGUMENTS; i++)
        shape.dim[i] = a[i] = isfinite(c->arguments[i]) ? (int)c->arguments[i] : 0;
    if (rule_named(c->name))
        return rule_on_tensors(rule_named(c->name), x[0], x[1]);
#define OP(id, ...)                \
    if (strcmp(c->name, #id) == 0) \
    return sg_##id(__VA_ARGS__)
    OP(dot, x[0], x[1]);
    OP(matmul, x[0], x[1]);
    OP(linear, x[0], x[1], x[2]);
    OP(sum, x[0], a[0]);
    OP(mean, x[0], a[0]);
    OP(max, x[0], a[0]);
    OP(argmax, x[0], a[0]);
    OP(min, x[0], a[0]);
    OP(logsumexp, x[0], a[0]);
    OP(variance, x[0], a[0], c->arguments[1]);
    OP(cumsum, x[0], a[0]);
    OP(softmax, x[0], a[0]);
    OP(log_softmax, x[0], a[0]);
    OP(reshape, x[0], shape);
    OP(unsqueeze, x[0], a[0]);
    OP(transpose, x[0], a[0], a[1]);
    OP(slice, x[0], a[0], a[1], a[2]);
    OP(concat, x, c->input_count, a[0]);
    OP(stack, x, c->input_count, a[0]);
    OP(squeeze, x[0], a[0]);
    OP(expand, x[0], shape);
    OP(permute, x[0], shape);
    OP(flip, x[0], a[0]);
    OP(pad, x[0], a[0], a[1], a[2], c->arguments[3]);
    OP(gather, x[0], a[0], x[1]);
    OP(where, x[0], x[1], x[2]);
    OP(cross_entropy, x[0], x[1]);
    OP(l1, x[0], x[1]);
    OP(huber, x[0], x[1], c->arguments[0]);
    OP(mse, x[0], x[1]);
    OP(binary_cross_entropy, x[0], x[1]);
    OP(conv2d, x[0], x[1], x[2], a[0], a[1]);
    OP(max_pool2d, x[0], a[0], a[1]);
    OP(avg_pool2d, x[0], a[0], a[1]);
    OP(embedding, x[0], x[1]);
    OP(layer_norm, x[0], x[1], x[2], 1e-5);
    OP(attention, x[0], x[1], x[2], a[0]);
    return strcmp(c->name, "batch_norm") == 0 ? batch_norm(x, a[0]) : NULL;
}

/* The numbers after "NAME=" in the case's text, or no numbers if the option is left out. */
static sg_shape option(const reference *c, const char *name)
{
    char text[sizeof c->text + 1], key[32];
    snprintf(text, sizeof text, " %s", c->text);
    snprintf(key, sizeof key, " %s=", name);
    sg_shape numbers = SG_SCALAR;
    char *at = strstr(text, key);
    for (at = at ? strchr(at, '=') : NULL; at && (*at == '=' || *at == ',');)
        numbers.dim[numbers.rank++] = strtoll(at + 1, &at, 10);
    return numbers;
}

static sg_tensor *build_with_options(const reference *c, sg_tensor **x)
{
    sg_shape size = option(c, "size"), stride = option(c, "stride"), padding = option(c, "padding"),
             dilation = option(c, "dilation");
    int64_t groups = option(c, "groups").dim[0];
    if (strcmp(c->name, "conv") == 0)
        return sg_conv(x[0], x[1], x[2], .stride = stride, .padding = padding, .dilation = dilation,
                       .groups = groups);
    if (strcmp(c->name, "conv_transpose") == 0)
        return sg_conv_transpose(x[0], x[1], x[2], .stride = stride, .padding = padding,
                                 .output_padding = option(c, "output_padding"),
                                 .dilation = dilation, .groups = groups);
    if (strcmp(c->name, "max_pool") == 0)
        return sg_max_pool(x[0], .size = size, .stride = stride, .padding = padding);
    if (strcmp(c->name, "avg_pool") == 0)
        return sg_avg_pool(x[0], .size = size, .stride = stride, .padding = padding);
    ck_assert_str_eq(c->name, "upsample");
    return sg_upsample(x[0], .factor = option(c, "factor"), .linear = option(c, "linear").dim[0]);
}

sg_tensor *reference_op(const reference *c, sg_tensor **x)
{
    if (strncmp(c->where, "convolution", strlen("convolution")) == 0)
        return build_with_options(c, x);
    sg_tensor *composed = build_composed(c, x), *y = composed ? composed : build_named(c, x);
    ck_assert_msg(y, "%s: %.500s", c->where, last_error());
    if (!composed)
        ck_assert_str_eq(sg_op_name(y), c->name);
    return y;
}
