#include "fits.h"

typedef struct {
    sg_value *prey, *predators;
} population;

static population slope_at(population p, sg_value *const rates[4])
{
    sg_value *meetings = sg_mul(p.prey, p.predators);
    return (population){sg_sub(sg_mul(rates[0], p.prey), sg_mul(rates[1], meetings)),
                        sg_sub(sg_mul(rates[2], meetings), sg_mul(rates[3], p.predators))};
}

static population moved(population p, population slope, double time)
{
    return (population){sg_add(p.prey, sg_mul(time, slope.prey)),
                        sg_add(p.predators, sg_mul(time, slope.predators))};
}

static population runge_kutta(population p, sg_value *const rates[4], double h)
{
    population k1 = slope_at(p, rates), k2 = slope_at(moved(p, k1, h / 2), rates);
    population k3 = slope_at(moved(p, k2, h / 2), rates), k4 = slope_at(moved(p, k3, h), rates);
    return moved(moved(moved(moved(p, k1, h / 6), k2, h / 3), k3, h / 3), k4, h / 6);
}

sg_value *ode_loss(sg_graph *g, int starts, int steps)
{
    sg_value *rates[4], *loss = sg_const(g, 0);
    for (int i = 0; i < 4; i++)
        rates[i] = sg_param(g, 0.5 + sg_random(g), NULL);
    for (int i = 0; i < starts; i++) {
        population p;
        p.prey = sg_const(g, 1 + sg_random(g));
        p.predators = sg_const(g, 1 + sg_random(g));
        for (int step = 0; step < steps; step++) {
            p = runge_kutta(p, rates, 0.1);
            loss = sg_add(loss, sg_square(sg_sub(p.prey, sg_const(g, 1 + sg_random(g)))));
        }
    }
    return sg_div(loss, starts * steps);
}

sg_value *mixture_loss(sg_graph *g, int points)
{
    enum { PARTS = 4 };
    sg_value *mean[PARTS], *spread[PARTS], *weight[PARTS], *loss = sg_const(g, 0);
    for (int k = 0; k < PARTS; k++) {
        mean[k] = sg_param(g, k, NULL);
        spread[k] = sg_exp(sg_param(g, sg_random(g) - 0.5, NULL));
        weight[k] = sg_exp(sg_param(g, sg_random(g), NULL));
    }
    sg_value *total = sg_sum_of(weight, PARTS);
    for (int k = 0; k < PARTS; k++)
        weight[k] = sg_div(weight[k], sg_mul(total, spread[k]));
    for (int i = 0; i < points; i++) {
        sg_value *x = sg_const(g, PARTS * sg_random(g)), *density = NULL;
        for (int k = 0; k < PARTS; k++) {
            sg_value *z = sg_div(sg_sub(x, mean[k]), spread[k]);
            sg_value *part = sg_mul(weight[k], sg_exp(sg_mul(-0.5, sg_square(z))));
            density = density ? sg_add(density, part) : part;
        }
        loss = sg_sub(loss, sg_log(density));
    }
    return sg_div(loss, points);
}
