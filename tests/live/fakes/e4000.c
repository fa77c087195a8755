#include "e4000.h"

#include "air.h"

enum {
    IDENTITY = 0x02,
    PLL_STATUS = 0x07,
    LNA_GAIN = 0x14,
    MIXER_GAIN = 0x15
};

static unsigned char registers[256] = {[IDENTITY] = 0x40};
static unsigned char chosen;

bool e4000_is_fitted(void)
{
    return air_setting("FAKE_RADIO_E4000", 0) != 0;
}

static double gain_db(void)
{
    static const double lna_db[16] = {-5, -2.5, -5, -2.5, 0,  2.5, 5,  7.5,
                                      10, 12.5, 15, 17.5, 20, 25,  30, 30};
    return lna_db[registers[LNA_GAIN] & 0x0f] + (registers[MIXER_GAIN] & 1 ? 12 : 4);
}

void e4000_write(const unsigned char *data, uint16_t length)
{
    chosen = data[0];
    if (length > 1) {
        registers[chosen] = data[1];
        if (chosen == LNA_GAIN || chosen == MIXER_GAIN) {
            air_log("e4000_gain", gain_db());
        }
    }
}

unsigned char e4000_read(void)
{
    const unsigned char locked = 1;
    return registers[chosen] | (chosen == PLL_STATUS ? locked : 0);
}
