#!/bin/sh
# The stepgrad program. Expected values are worked by hand.
# shellcheck source=tests/support/checks.sh
. "${top_srcdir:?}/tests/support/checks.sh"

# gives START_OF_THE_JSON ARGUMENT...
gives() {
    start=$1
    shift
    check "$* gives $start" starts_with "{\"value\": $start" "$@"
}

starts_with() {
    start=$1
    shift
    output=$(cli/stepgrad explain --json "$@") && echo "$output" && [ "${output#"$start"}" != "$output" ]
}

# refuses CAUSE COLUMN ARGUMENT...   The caret must stand under that column, counted from 0.
refuses() {
    check "$3 is refused at $2" is_refused "$@"
}

is_refused() {
    cause=$1 column=$2
    shift 2
    cli/stepgrad explain "$@" >"$scratch/output" 2>"$scratch/errors"
    status=$?
    cat "$scratch/errors"
    [ $status -eq 2 ] && [ ! -s "$scratch/output" ] && grep -qF -e "$cause" "$scratch/errors" &&
        [ "$(tail -n 1 "$scratch/errors")" = "$(printf "  %${column}s^" '')" ]
}

# fails STATUS PATTERN ARGUMENT...
fails() {
    status=$1 pattern=$2
    shift 2
    cli/stepgrad "$@" 2>"$scratch/errors"
    [ $? -eq "$status" ] && grep -e "$pattern" "$scratch/errors"
}

repeated() {
    awk -v text="$1" -v count="$2" 'BEGIN { while (count-- > 0) printf "%s", text }'
}

gives '36, "gradients": {"a": 24}, "steps": {"b": {"value": 6, "gradient": 12}}}' 'b = a+a; b*b' a=3
gives '512,' '2^3^2'
gives '-9, "gradients": {"x": -6}' '-x^2' x=3
gives '0.25, "gradients": {"x": -0.25}' 'x^-2' x=2
gives '-4,' '1 - 2 - 3'
gives '2,' '12 / 3 / 2'
gives '7,' ' 1+2 *3 ;'
gives '3, "gradients": {"x": 1}' '--x' x=+3
gives '0.30000000000000004,' '.1 + 2e-1'
gives '16, "gradients": {"x": 16, "unused": 0}' 'x = x*2; x = x*x; x' x=2 unused=1
gives '5, "gradients": {"a": 0, "b": 1}' 'max(relu(a), b)' a=-1 b=5
gives '"-Infinity", "gradients": {"x": "Infinity"}' 'log(x)' x=0
gives '"NaN"' 'sqrt(-1)'
gives '1,' "$(repeated '(' 200)1$(repeated ')' 200)"
gives '20001, "gradients": {"x": 20001}' "$(repeated x+ 20000)x" x=1

refuses 'closing )' 8 '2*(x + 1' x=1
refuses 'no ( to close' 1 'x)' x=1
refuses 'y has no value: add y=NUMBER' 4 'x + y' x=1
refuses 'to multiply, write *' 1 '2x' x=1
refuses 'to multiply, write *' 1 '0x10'
refuses 'written with ^' 1 'x**2' x=1
refuses 'no function "tan"' 2 '1+tan(1)'
refuses 'tanh takes one argument' 6 'tanh(1, 2)'
refuses 'pow takes two arguments' 5 'pow(1)'
refuses 'exp is a function' 0 'exp 1'
refuses 'expected a number, a name or (' 3 '1 +'
refuses 'expected a number, a name or (' 0 ''
refuses 'is not allowed here' 2 '2 × 3'
refuses 'too large' 0 '1e999'
refuses 'expected a number, such as' 3 x x=1,5
refuses 'has a value already' 0 x x=1 x=2
refuses 'needs quotes' 0 x + y
check "an unknown option is named" fails 2 'no option "--jsno"' explain x --jsno
check "an option is never abbreviated" fails 2 'no option "--js"' explain 1 --js
check "an option without its file is named" fails 2 '--html needs a value' explain x x=1 --html
check "another option is not taken for the file" fails 2 '--html needs a value' explain 1 --html --json
check "not even after an equals sign" fails 2 'may not start with --' explain 1 --html=--json
for opener in '(' '-' '2^'; do
    refuses 'the limit is 200' 39 "$(repeated "$opener" 50000)1"
done

# Arrays. In a sum, each element of b meets two rows, and s meets all six elements.
x='x=[[1,2,3],[4,5,6]]'
gives '141, "gradients": {"x": [[1, 1, 1], [1, 1, 1]], "b": [2, 2, 2]}' 'sum(x + b)' "$x" 'b=[10,20,30]'
gives '42, "gradients": {"s": 21, "x": [[2, 2, 2], [2, 2, 2]]}' 'sum(s * x)' s=2 "$x"
gives '-4, "gradients": {"x": [[1, 0, -1], [1, 0, -1]], "w": [5, 7, 9]}' 'sum(x @ w)' "$x" 'w= [ 1, 0 , -1 ] '
gives '42, "gradients": {"a": [9, 16], "b": [3, 8], "c": [3, 8]}' '1 + a * b @ c' 'a=[1,2]' 'b=[3,4]' 'c=[3,4]'
gives '77,' 'sum(a @ b * c)' 'a=[1,2]' 'b=[3,4]' 'c=[3,4]'
gives '155, "gradients": {"x": [[10, 14, 18], [10, 14, 18]]}, "steps": {"c": {"value": [5, 7, 9], "gradient": [10, 14, 18]}}}' \
    'c = sum(x, 0); sum(c^2)' "$x"
gives '87, "gradients": {"x": [[4, 4, 4], [10, 10, 10]]}' '3 * sum(mean(x, -1)^2)' "$x"
gives '2.5, "gradients": {"x": [[[0.25], [0.25]], [[0.25], [0.25]]]}' 'mean(x)' 'x=[[[1],[2]],[[3],[4]]]'
gives '156, "gradients": {"x": [[1, 1, 1], [10, 10, 10]], "v": [6, 15]}' 'sum(transpose(x) * v)' "$x" 'v=[1,10]'
gives '2, "gradients": {"z": [[1, -1], [0, 0]], "t": [[0.5, 0.5], [0.5, 0.5]]}' 'sum(softmax(z) * t)' 'z=[[0,0],[7,7]]' 't=[[4,0],[0,0]]'
gives '-0.6931471805599453, "gradients": {"z": [0.5, -0.5], "t": [0, 0]}' 'log_softmax(z) @ detach(t)' 'z=[0,0]' 't=[1,0]'
gives '0.6931471805599453, "gradients": {"z": [[0.25, -0.25], [-0.25, 0.25]]}, ' 'cross_entropy(z, k)' 'k=[1,0]' 'z=[[0,0],[0,0]]'
gives '1.6931471805599454, "gradients": {"z": [0.5, -0.5], "k": 1}' 'cross_entropy(z, k) + k' 'z=[0,0]' k=1
gives '9, "gradients": {"x": [[6]], "unused": [0, 0]}' 'x^2' 'x=[[3]]' 'unused=[1,2]'
gives '"-Infinity", "gradients": {"x": ["Infinity", 0.5]}' 'sum(log(x))' 'x=[0,2]'

refuses 'has 6 numbers, but backward needs exactly one: wrap it in sum()' 9 'y = 2*x; y + 1' "$x"
refuses '(2, 3) @ (2, 3): inner sizes 3 and 2 differ' 6 'sum(x @ x)' "$x"
refuses '(2, 3) and (2,)' 6 'sum(x + b)' "$x" 'b=[1,2]'
refuses 'axis 2' 4 '1 + sum(x, 2)' "$x"
refuses 'axis -2' 0 'transpose(b)' 'b=[1,2]'
refuses 'expected an axis' 7 'sum(x, 0.5)' "$x"
refuses 'expected an axis' 7 'sum(x, -1000000)' "$x"
refuses 'softmax takes one argument' 9 'softmax(x, 0)' "$x"
refuses 'and 0.5 is not' 17 'cross_entropy(x, k)' "$x" 'k=[0.5,1]'
refuses 'label 3' 0 'cross_entropy(x, k)' "$x" 'k=[3,1]'
refuses 'need integer labels (2,)' 0 'cross_entropy(x, k)' "$x" 'k=[0,1,2]'
refuses 'the name of labels' 24 'k = x; cross_entropy(x, k)' "$x"
refuses 'matmul is for arrays' 2 'a @ a' a=1
refuses 'an array needs a name' 4 'sum([1,2])'
refuses 'this row has length 1, and the first has length 2' 9 x 'x=[[1,2],[3]]'
refuses 'expected [ and another row' 9 x 'x=[[1,2],3]'
refuses 'as in the first row' 5 x 'x=[1,[2]]'
refuses 'expected a comma' 5 x 'x=[1 2]'
refuses 'with spaces needs quotes' 5 x 'x=[1,' '2]'
refuses 'expected a number' 3 x 'x=[]'
refuses 'too large' 5 x 'x=[1,1e999]'
refuses 'the array has ended' 5 x 'x=[1],[2]'
refuses 'at most 8 axes' 10 x 'x=[[[[[[[[[1]]]]]]]]]'

check "a broadcast says what it was summed over" prints '^    b.grad \+= \(3,\) \[2 2 2\], summed over axis 0$' \
    cli/stepgrad explain 'sum(x + b)' "$x" 'b=[10,20,30]' --step --html "$scratch/page" --dot "$scratch/graph"
check "the rows of a gradient line up" test "$(tail -n 3 "$scratch/output")" = '  d/dx = [[1, 1, 1],
          [1, 1, 1]]
  d/db = [2, 2, 2]'
check "the page has the arrays" grep -F '"cells":"11 22 33 14 25 36"' "$scratch/page"
check "so has the graph" grep -F 'grad (3,) [2 2 2]' "$scratch/graph"
check "a product is bracketed" prints '\(x@w\).grad' cli/stepgrad explain 'sum(x @ w)' "$x" 'w=[1,0,-1]'

# 2 tanh(0.5) (1 - tanh(0.5)^2) * 2
check "the steps and gradients are printed" prints '^  d/dw = 1.45372396277$' \
    cli/stepgrad explain 'tanh(x*w + b)^2' x=2 w=-0.5 b=1.5 --html "$scratch/page" --dot="$scratch/graph"
check "with each contribution" grep -F '(x*w).grad += 0.726862 * 1 = 0.726862' "$scratch/output"
check "the page is written" grep -qF '"name":"x*w+b"' "$scratch/page"
check "the graph has the gradients" grep -F 'grad 1.45372' "$scratch/graph"
check "--step does not wait without a terminal" prints 'x.grad \+= 1 \* 6 = 6' cli/stepgrad explain 'x^2' x=3 --step
check "a file that cannot be written is named" fails 1 '^stepgrad: /no/such/page: cannot write' explain 1 --html /no/such/page

# A save loses nothing but the file that it was asked to replace.
square() { cli/stepgrad explain 'x^2' x=3 "$@"; }
log=$scratch/log
square --dot "$scratch/graph" >"$scratch/steps"
echo kept | cat - "$scratch/steps" "$scratch/graph" >"$scratch/expected"
echo after >>"$scratch/expected"
ln -s /dev/stdout "$scratch/stream"
ln -s stream "$scratch/chain"
for stream in /dev/stdout /dev/stderr /dev/fd/3 /dev/./fd//1 "$scratch/chain"; do
    echo kept >"$log"
    square --dot "$stream" >>"$log" 2>&1 3>&1
    echo after >>"$log"
    check "$stream is appended to" cmp "$log" "$scratch/expected"
    { echo kept && square --dot "$stream" && echo after; } >"$log" 2>&1 3>&1
    check "$stream is written at its position" cmp "$log" "$scratch/expected"
    { echo kept && square --dot "$stream" && echo after; } 2>&1 3>&1 | cat >"$log"
    check "$stream keeps its order in a pipe" cmp "$log" "$scratch/expected"
done
check "a stream for reading is refused" fails 1 'cannot write' explain 1 --dot /dev/stdin <"$log"
check "and its file is unchanged" cmp "$log" "$scratch/expected"
ln -s new "$scratch/dangling"
ln "$log" "$scratch/hard"
for pair in new:./new new:dangling dangling:dangling log:hard; do
    check "one file for two outputs is refused: $pair" fails 2 'need different files' \
        explain 1 --html "$scratch/${pair%:*}" --dot "$scratch/${pair#*:}"
done
check "before anything is written" test ! -e "$scratch/new"
check "so is the file of standard output" test "$(square --dot "$scratch/hard" 2>/dev/null >>"$log" || echo $?)" = 2
check "which is unchanged" cmp "$log" "$scratch/expected"
mkdir "$scratch/folder"
check "one name in two folders is two files" square --html "$scratch/new" --dot "$scratch/folder/new"
check "two outputs may share a stream" prints '^digraph' square --html /dev/stdout --dot /dev/stdout

check "an unknown command is named" fails 2 'no command "expain"' expain
check "explain needs an expression" fails 2 'needs an expression' explain
check "--help" prints '^  explain ' cli/stepgrad --help
check "explain --help" prints 'softplus\(x\)' cli/stepgrad explain --help
check "--version" prints '^stepgrad [0-9]+\.[0-9]+\.[0-9]+$' cli/stepgrad --version
check "info" prints '^Matrix products  .' cli/stepgrad info
check "info has help, as the others have" prints '^Usage: stepgrad info' cli/stepgrad info -h
check "and takes no argument" fails 2 'info takes no argument' info all
check "learn has help" prints '^  solution +show an answer' cli/stepgrad learn help
check "and names an unknown option" fails 2 'no option "--lesson". See stepgrad learn --help' learn --lesson x
# The first row of softmax's is p0 (1 - p0), -p0 p1.
gives '[6, 12], "jacobians": {"a": [[3, 0], [0, 3]], "b": [[2], [4]]}, "gradients": {"a": [3, 3], "b": 6}' \
    'a * b' 'a=[2,4]' b=3 --jacobian
gives '9, "jacobians": {"x": [[6]]}, "gradients": {"x": 12}' 'x^2' x=3 --jacobian --upstream 2
check "the product is shown beside the Jacobian" prints 'upstream @ J = \[0.25, -0.25\]' \
    cli/stepgrad explain 'softmax(x)' 'x=[1,1]' --jacobian --upstream '[1,0]'
check "and backward finds the same numbers" grep -F 'd/dx = [0.25, -0.25]' "$scratch/output"
refuses 'needs 2 numbers, as the result has, and was given 3' 0 x 'x=[1,1]' --jacobian --upstream '[1,0,0]'
refuses 'number' 3 x 'x=[1,1]' --jacobian --upstream '[1,a]'
check "--upstream needs --jacobian" fails 2 'needs --jacobian' explain x x=1 --upstream 1

finish
