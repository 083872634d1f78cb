# stepgrad show, train and predict
cli_stepgrad_SOURCES += \
    cli/data/encode.c \
    cli/data/fit.c \
    cli/data/fit.h \
    cli/data/model.h \
    cli/data/model_file.c \
    cli/data/network.c \
    cli/data/network.h \
    cli/data/options.c \
    cli/data/options.h \
    cli/data/plan.c \
    cli/data/plan.h \
    cli/data/predict.c \
    cli/data/show.c \
    cli/data/survey.c \
    cli/data/survey.h \
    cli/data/train.c \
    cli/data/wording.c \
    cli/data/wording.h
