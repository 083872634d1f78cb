dist_man_MANS = \
    man/stepgrad.1 \
    man/stepgrad-explain.1 \
    man/stepgrad-export.1 \
    man/stepgrad-grade.1 \
    man/stepgrad-info.1 \
    man/stepgrad-learn.1 \
    man/stepgrad-predict.1 \
    man/stepgrad-problems.1 \
    man/stepgrad-show.1 \
    man/stepgrad-train.1
