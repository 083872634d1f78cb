#!/bin/sh
# A term with a handout: later lessons build, diagnoses stay sure, and solutions are released.
# shellcheck source=tests/support/checks.sh
. "${top_srcdir:?}/tests/support/checks.sh"
# shellcheck source=tests/support/learn.sh
. "$top_srcdir/tests/support/learn.sh"

lessons=$source/tutorials
use_quick_linker
cd "$scratch" && manual_course mine && mkdir temporary || exit 1
export TMPDIR="$scratch/temporary"

# Recording the wrong answers of all lessons takes minutes, so only 3 and 101 have no solution.
last=$(basename "$(printf '%s\n' "$lessons"/[0-9]* | tail -n 1)")
check "a handout is written" prints '^handout is a handout' \
    learn handout handout --lessons mine --solutions "1,value,4-$last"
check "it has a released solution" cmp "$lessons/04-curves/solution.c" handout/04-curves/solution.c
check "and nothing of the others" test -z "$(find handout/03-local handout/added -name 'solution*' -o -name '*.diff')"
check "it is not written over files" fails 'already exists' learn handout handout
check "grade refuses it" fails 'handout is a handout, but' "$stepgrad" grade --lessons handout mine
check "verify refuses it" fails 'handout is a handout, but' learn verify --lessons handout
check "no handout is made from it" fails 'handout is a handout, but' learn handout again --lessons handout
check "it is not made into a workspace" fails 'Choose another folder' learn init handout

learn init whole >/dev/null
check "init explains the handout" prints 'no solution for 2 lessons' learn init work --lessons handout
cd work || exit 1
check "a solution is not printed" fails 'has no solution for 03-local' learn solution 3
check "a released one is" prints 'power' learn solution 4
learn hint 101 >/dev/null
check "the last hint is left out" prints '^This handout has no more hints for this lesson' learn hint 101
check "the first one is kept" said '^Hint 1 of 1: The chain rule'
check "a demo needs the exercise" fails 'Finish 03-local/exercise.c first' learn run 3

cp "$lessons/04-curves/solution.c" 04-curves/exercise.c
cp ../mine/101-softplus/solution.c 101-softplus/exercise.c
check "a later lesson waits for an exercise that is not started" \
    fails 'has not run. It needs your 03-local/exercise.c' learn check 4
sed 's/1 - i/i/' "$lessons/03-local/solution.c" >03-local/exercise.c
check "or that is wrong" fails 'Start with .stepgrad learn check 3' learn check 101
check "and it is not blamed" not said '✗'
check "a demo waits too" fails '^04-curves/demo.c has not run' learn run 4
check "step shows the lesson's example" prints '^\$ stepgrad explain' learn step 3 </dev/null
check "export fills in nothing that is withheld" fails 'nothing to export yet' learn export ../early

# diagnosis WORKSPACE   Prints the verdict on wrong.c as lesson 3, up to the first empty line.
diagnosis() {
    (cd "$scratch/$1" && cp ../wrong.c 03-local/exercise.c && learn check 3) |
        sed -n '/^✗/,/^$/p' | grep -v -e 'your own graph' -e '^$'
}

for mistake in 's/data > 0/data >= 0/' 's/? 1 : -1/? -1 : 1/' 's/1 - i]->data/1 - i]->grad/' 's/1 - i/i/'; do
    sed "$mistake" "$lessons/03-local/solution.c" >../wrong.c && echo '/* mine */' >>../wrong.c
    diagnosis whole >../expected && diagnosis work >../got
    check "$mistake has a diagnosis" test "$(grep -c '^  [A-Za-z]' ../expected)" -ge 1
    check "$mistake has the same one in the handout" diff ../expected ../got
done

# Both exercises have a helper that is not static, and the first has a name of lesson 4.
{ cat "$lessons/03-local/solution.c" && echo 'int helper, divide;'; } >03-local/exercise.c
echo 'int helper;' >>04-curves/exercise.c
check "a later lesson passes with the student's own code" prints '^✓ passed all' learn check 4
check "so does the new op" prints '^✓ passed all 3' learn check 101
sed 's/inputs.0.->//' ../mine/101-softplus/solution.c >101-softplus/exercise.c
check "a record confirms a mistake" fails 'Your rule reads y->data' learn check 101
sed 's/return 1 \/ .*/return 7 + y->data;/' ../mine/101-softplus/solution.c >101-softplus/exercise.c
check "another mistake with the same sign fails" fails 'the derivative is 7.69' learn check 101
check "and gets no diagnosis" not said 'Your rule reads'
check "the earlier code that also ran is named" said 'also ran your code of 03-local'
sed 's/1 + exp/1 - exp/' ../mine/101-softplus/solution.c >101-softplus/exercise.c
check "the search repairs the student's own code" fails '^With this change, all cases pass' learn check 101

cp ../mine/101-softplus/solution.c 101-softplus/exercise.c
check "a demo runs on the student's own code" prints '^Your own code: 03-local, 04-curves, 101-softplus$' learn run 101
echo 'int main(void) { return 3; }' >101-softplus/demo.c
check "a demo that fails does not clear code that has no solution" \
    fails '^The cause may be in your code of 03-local, 101-softplus' learn run 101
check "the work is exported" prints '^Your own code: 03-local, 04-curves, 101-softplus$' learn export ../engine
check "and passes there" prints '^ok +build/tests/101-softplus$' make_project -C ../engine check

cd .. && learn handout later --lessons mine --solutions="1-$last" >/dev/null && cp -R later/. handout && cd work || exit 1
check "a new handout keeps the progress" prints '^3 of ' learn list
check "it releases the solution" prints 'mul_local' learn solution 3
echo 'broken' >03-local/exercise.c
check "a student who is stuck can go on" prints '^✓ passed all' learn check 4

cd .. && example_course cubes || exit 1
learn handout bad --lessons cubes --solutions 1-8 2>"$scratch/output"
check "an ambiguous number releases nothing" said '"1" names two lessons: 01-slope and 01-cube'
learn handout bad --solutions 8-1 2>"$scratch/output"
check "a wrong range is named" said 'no lesson or range of lessons called "8-1"'
sed 's/3 \*/4 */' cubes/01-cube/solution.c >wrong.c && cp wrong.c cubes/01-cube/solution.c
check "a solution that fails stops the handout" fails 'solution of 01-cube does not pass' \
    learn handout bad --lessons cubes --solutions "01-slope-$last"
example_course cubes && echo 'not C' >cubes/01-cube/mistakes/broken.c
check "so does a wrong answer that does not build" fails 'mistakes/broken.c does not build' \
    learn handout bad --lessons cubes --solutions "01-slope-$last"
check "nothing is left behind" test -z "$(find bad temporary -type f)"
example_course cubes && cp cubes/01-cube/solution.c cubes/01-cube/notes.txt
learn handout leaky --lessons cubes --solutions "01-slope-$last" >"$scratch/output" 2>&1
check "a copy of a solution is reported" said '^Warning: added/01-cube/notes.txt has most of the solution of 01-cube'
sed 's/format: 1/format: 2/' later/handout.txt >leaky/handout.txt
check "a later format is refused" fails 'does not have format 1' learn init new --lessons leaky
: >leaky/handout.txt
check "a damaged handout is reported" fails 'If this is a handout, it is damaged' learn init new --lessons leaky

# Never regenerate this handout: it shows that stored handouts still open.
learn init old --lessons "$source/tests/data/handout-format-1" >/dev/null && cd old || exit 1
sed 's/(2 \* h)/h/' "$lessons/01-slope/solution.c" >01-slope/exercise.c
check "a stored handout of format 1 gives its diagnosis" fails '^  That is twice too much' learn check 1
cp "$lessons/01-slope/solution.c" 01-slope/exercise.c
check "and passes a right answer" prints '^✓ passed all' learn check 1
finish
