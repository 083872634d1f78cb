/* Fits volume = a (1 - exp(-b pressure)) to measurements, and gives a and b error bars.
 *
 * The Gauss-Newton method finds the least squares. At that minimum, the Hessian H of the loss says
 * how fast the fit gets worse as a and b move. If the noise has the variance s^2, the covariance
 * matrix of a and b is s^2 H^-1.
 *
 * The data is Misra1a, from a study of adsorption by D. Misra (1978), as published in NIST's
 * Statistical Reference Datasets. */
#include <math.h>

#include <stepgrad.h>

enum { POINTS = 14, PARAMS = 2, STEPS = 20 };
static const double pressures[POINTS] = {77.6,  114.9, 141.1, 190.8, 239.9, 289.0, 332.8,
                                         378.4, 434.8, 477.3, 536.8, 593.1, 689.1, 760.0};
static const double volumes[POINTS] = {10.07, 14.73, 17.94, 23.93, 29.61, 35.18, 40.02,
                                       44.82, 50.76, 55.05, 61.01, 66.40, 75.47, 81.78};

static sg_tensor *model(sg_tensor *params, sg_tensor *pressure)
{
    sg_tensor *a = sg_slice(params, 0, 0, 1), *b = sg_slice(params, 0, 1, 2);
    return sg_mul(a, sg_sub(1, sg_exp(sg_neg(sg_mul(b, pressure)))));
}

static sg_tensor *inverse_of_2x2(sg_graph *g, const sg_tensor *matrix)
{
    double m[4];
    sg_read(matrix->data, SG_F64, m);
    double adjugate[] = {m[3], -m[1], -m[2], m[0]};
    return sg_div(sg_const(g, sg_view(adjugate, SG_SHAPE(2, 2))), m[0] * m[3] - m[1] * m[2]);
}

/* For the covariance C and the Jacobian J of the predictions, their variances are diag(J C J^T). */
static void print_predictions(sg_graph *g, sg_tensor *params, sg_tensor *covariance)
{
    sg_tensor *pressure = sg_const(g, sg_view((double[]){400, 1000, 2000, 4000}, SG_SHAPE(4)));
    sg_tensor *volume = model(params, pressure), *jacobian = sg_jacobian(volume, params);
    sg_tensor *errors = sg_sqrt(sg_sum(sg_mul(sg_matmul(jacobian, covariance), jacobian), 1));
    for (int64_t i = 0; i < sg_count(volume->data); i++)
        printf("At pressure %4.0f, the volume is %6.2f +- %.2f\n", sg_element(pressure->data, i),
               sg_element(volume->data, i), sg_element(errors->data, i));
}

int main(void)
{
    sg_graph *g = sg_graph_new();
    sg_tensor *params = sg_var(g, sg_view((double[]){250, 5e-4}, SG_SHAPE(PARAMS)), "params");
    sg_tensor *predicted = model(params, sg_const(g, sg_view(pressures, SG_SHAPE(POINTS))));
    sg_tensor *errors = sg_sub(predicted, sg_const(g, sg_view(volumes, SG_SHAPE(POINTS))));
    sg_tensor *loss = sg_div(sg_sum(sg_square(errors), SG_ALL), 2);

    /* A step of Gauss-Newton is (J^T J)^-1 J^T errors, for the Jacobian J of the errors. J is a
     * node, so it is built once, and replayed after each step. */
    sg_tensor *jacobian = sg_jacobian(errors, params);
    for (int step = 0; step < STEPS; step++) {
        sg_tensor *inverse = inverse_of_2x2(g, sg_matmul(sg_transpose(jacobian, 0, 1), jacobian));
        sg_set(params, sg_sub(params, sg_matmul(inverse, sg_matmul(errors, jacobian)))->data);
        sg_forward(loss);
        sg_forward(jacobian);
    }

    double noise_variance = 2 * sg_item(loss) / (POINTS - PARAMS);
    sg_tensor *covariance = sg_mul(inverse_of_2x2(g, sg_hessian(loss, params)), noise_variance);
    for (int64_t i = 0; i < PARAMS; i++)
        printf("%c = %.8g +- %.2g\n", "ab"[i], sg_element(params->data, i),
               sqrt(sg_element(covariance->data, i * PARAMS + i)));
    print_predictions(g, params, covariance);
    sg_graph_free(g);
    return 0;
}
