#include "support/fft.h"

static fftwf_plan find_plan(fft_plans *plans, size_t size, size_t batch, int sign, float *in,
                            float *out)
{
    for (size_t at = 0; at < plans->count; at++) {
        if (plans->entries[at].size == size && plans->entries[at].batch == batch &&
            plans->entries[at].sign == sign) {
            return plans->entries[at].plan;
        }
    }
    if (plans->count == FFT_MOST_PLANS) {
        fft_plans_free(plans);
    }
    /* Other receivers, or the host program, may be planning in other threads. */
    fftwf_make_planner_thread_safe();
    const int length = (int)size;
    /* An estimated plan is repeatable, and leaves the arrays alone. */
    fftwf_plan plan =
        fftwf_plan_many_dft(1, &length, (int)batch, (fftwf_complex *)in, NULL, 1, length,
                            (fftwf_complex *)out, NULL, 1, length, sign, FFTW_ESTIMATE);
    if (plan) {
        plans->entries[plans->count].size = size;
        plans->entries[plans->count].batch = batch;
        plans->entries[plans->count].sign = sign;
        plans->entries[plans->count++].plan = plan;
    }
    return plan;
}

bool fft_transform(fft_plans *plans, size_t size, size_t batch, int sign, float *in, float *out)
{
    fftwf_plan plan = find_plan(plans, size, batch, sign, in, out);
    if (plan) {
        fftwf_execute_dft(plan, (fftwf_complex *)in, (fftwf_complex *)out);
    }
    return plan != NULL;
}

void fft_plans_free(fft_plans *plans)
{
    for (size_t at = 0; at < plans->count; at++) {
        fftwf_destroy_plan(plans->entries[at].plan);
    }
    plans->count = 0;
}
