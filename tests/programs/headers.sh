#!/bin/sh
# Tests the public headers: correct calls compile silently, and each wrong call gives one clear error.
# shellcheck source=tests/support/checks.sh
. "${top_srcdir:?}/tests/support/checks.sh"

# Writes a program around some statements, which may use g, the value v and the tensor t.
program() {
    cat >"$scratch/program.c" <<EOF
#include <stepgrad.h>
void use(sg_graph *g, sg_value *v, sg_tensor *t);
void use(sg_graph *g, sg_value *v, sg_tensor *t)
{
    (void)g, (void)v, (void)t;
    $1;
}
EOF
}

compile() {
    $CC -std=c11 -Wall -Wextra -Wpedantic -Wshadow -I"$top_srcdir/lib" "$@" "$scratch/program.c" 2>&1
}

is_silent() {
    program "$1"
    output=$(compile -fsyntax-only) && echo "$output" && [ -z "$output" ]
}

# The statement must give exactly one error, which contains this text, and no warning.
is_refused() {
    program "$1"
    output=$(compile -fsyntax-only)
    echo "$output"
    [ "$(echo "$output" | grep -c -e 'error: ' -e 'warning: ')" -eq 1 ] &&
        echo "$output" | grep 'error: ' | grep -q "$2"
}

refuses() {
    check "$1 is one error" is_refused "$1" "$2"
}

# The same, for a mistake that the compiler may report more than once.
gives_an_error() {
    program "$1"
    ! compile -fsyntax-only >"$scratch/output" && grep 'error: ' "$scratch/output" | grep "$2"
}

rejects() {
    check "$1 is an error" gives_an_error "$1" "$2"
}

# ccache and distcc preprocess a file first, which may move a _Pragma.
survives_preprocessing() {
    program "$1" && compile -E -o "$scratch/program.i" &&
        $CC -x c -std=c11 -Wall -Werror -fsyntax-only "$scratch/program.i"
}

nested() {
    call=v
    for _ in $(seq "$1"); do
        call="sg_add(sg_tanh($call), 1)"
    done
    echo "$call"
}

# If a macro repeated its argument, the preprocessed text would grow exponentially with depth.
grows_linearly() {
    program "$(nested 15)" && short=$(compile -E -P | wc -c)
    program "$(nested 30)" && long=$(compile -E -P | wc -c)
    [ "$long" -lt $((2 * short + short / 10)) ]
}

works_in_cxx() {
    program 'sg_graph_use(g, "cpu"); sg_tensor_full(g, SG_SHAPE(2, 3), SG_F32, 0, SG_HERE);
        void sg_add(int); void sg_backward(); /* stepgrad.h leaves these names to the program */'
    c++ -x c++ -std=c++11 -Wall -Wextra -Wpedantic -Werror -I"$top_srcdir/lib" -fsyntax-only "$scratch/program.c"
}

check "60 nested calls are silent" is_silent "$(nested 30)"
check "nesting grows linearly" grows_linearly
check "numbers of any type are operands" is_silent \
    'sg_add(v, 1u); sg_sub(2.5f, t); sg_mul((char)3, v); sg_pow(t, 4LL); sg_div(v, true); sg_less(t, SG_IGNORE)'
check "compound literals are arguments" is_silent '
    sg_const(g, sg_view((float[]){1, 2}, SG_SHAPE(2)));
    sg_view((double[]){v->data, 2}, SG_SHAPE(sg_input_count(v)));
    sg_var(g, (double[]){1, 2}[1], "x");
    sg_set(t, sg_view((const double[]){1, 2}, (sg_shape){2, {1, 2}}));
    sg_concat((sg_tensor *[]){t, sg_linear(t, t, NULL)}, 2, -1);
    sg_dot_of((sg_value *[]){v, v}, (sg_value *[]){v, sg_sum_of(&v, 1)}, 2)'
check "results may go unused, and const nodes be read" is_silent '
    const sg_value *c = v;
    sg_label(v, "v"); sg_label(sg_input(t, 0), NULL); sg_item(c); sg_print(c); sg_print(t->grad)'
check "layers need no options" is_silent '
    sg_linear_layer(g, "a", 1, 2); sg_embedding_layer(g, NULL, 1u, sizeof(int));
    sg_layer_norm_layer(g, "a", v ? 1 : 2); sg_batch_norm_layer(g, "a", (int)v->data)'
with_options='
    sg_conv(t, t, NULL, .groups = t->node.input_count++, .stride = SG_SHAPE(1, 2)); sg_sample_with(t);
    sg_relu(sg_apply(sg_linear_layer(g, "a", 1, 2, .no_bias = true), t));
    sg_attention_with(t, t, t, .mask = sg_attention_with(t, t, sg_concat(&t, 1, 0), .mask = NULL));
    sg_grad_enabled(g, sg_graph_reset_except(g, &t, &t))'
check "options come in any order, and nest" is_silent "$with_options"
check "also when the preprocessor runs alone" survives_preprocessing "$with_options"

refuses 'sg_backward(sg_tanh(sg_add(v, t)))' "two values, two tensors"
refuses 'sg_mul(1, 2)' "two values, two tensors"
refuses 'sg_div(t, t->data)' "two values, two tensors"
refuses 'sg_exp(1.0)' "must be an sg_value \* or an sg_tensor"
refuses 'sg_matmul(t, v)' "must be an sg_tensor"
refuses 'sg_linear(t, t, v)' "of type sg_tensor"
refuses 'sg_where(t, v, 0)' "tensors or numbers"
refuses 'sg_sum(t, t)' "must be a number"
refuses 'sg_backward(g)' "must be an sg_value"
refuses 'sg_const(g, t)' "a number or an sg_array"
refuses 'sg_const(v, 1)' "of type sg_graph"
refuses 'sg_var(g, 1, 2)' "must be a string"
refuses 'sg_param(g, 1.0)' "a name is needed"
refuses 'sg_full(g, SG_SCALAR, 1.0, SG_F32)' "must be an integer"
refuses 'sg_update(g)' "of type sg_optimizer"
refuses 'sg_set(v, t->data)' "holds a number"
refuses 'sg_view((short[]){1}, SG_SHAPE(1))' "pointer to float, double"
refuses 'sg_print(1)' "a value, a tensor or an array"
refuses 'sg_sum_of(&t, 1)' "incompatible pointer type"
refuses 'sg_stack(&v, 1, 0)' "incompatible pointer type"
refuses 'sg_recur(NULL, t, t, NULL)' "of type sg_tensor"
refuses 'sg_graph_reset_except(g, t)' "incompatible pointer type"
refuses 'sg_graph_reset_except(g, &t, &v)' "incompatible pointer type"
refuses 'sg_graph_reset_except(g, 1)' "integer"
refuses 'sg_tensor *const c = t; sg_graph_reset_except(g, &c)' "discards"

rejects 'sg_graph_reset_except(g)' "name the tensors to keep"
rejects 'sg_stack(&t, 1)' "integer"
rejects 'sg_conv(t, t, NULL, .strid = SG_SHAPE(2))' "no member named .*strid"
rejects 'sg_conv(t, t, NULL, .stride = 2)' "sg_shape"
rejects 'sg_conv(t, t, NULL, .groups = t)' "integer"
rejects 'sg_conv(t, t, NULL, .groups == 2)' "expected .*="
rejects 'sg_conv(t, t, NULL, 2)' "expected"
rejects 'sg_conv(t, t, .groups = 2)' "expected expression"
rejects 'sg_conv(t, t)' "expected expression"
rejects 'sg_linear_layer(g, "a", 1, 2, .no_bias)' "expected .*="
rejects 'sg_attention_with(t, t, t, .mask = v)' "incompatible pointer type"
rejects "sg_sample_with(t$(printf ', .top_k = %s' 1 2 3 4 5 6 7 8 9))" "too many options"

if command -v c++ >/dev/null; then
    check "C++ can call the functions" works_in_cxx
fi
finish
