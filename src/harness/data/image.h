/* What the formats of images share. The problems of a batch are stacked in one tall image. */
#ifndef SYSTOLE_HARNESS_DATA_IMAGE_H
#define SYSTOLE_HARNESS_DATA_IMAGE_H

#include "harness/data/codec.h"

enum { MAX_BYTE_SAMPLE = 255, MAX_SAMPLE = 65535 };

struct image {
    int64_t height, width;
    int channels;
};

/* Return it as an image. The last of three or more extents, up to "most", is the channels. */
struct image image_of(const struct array *array, int most);

/* Refuse an image whose rows are not those of the array. */
void image_check(struct reading *reading, struct image image);

/* Append the sample that is "position"th in "image", or refuse it. */
void image_add(struct reading *reading, struct image image, int64_t position, int64_t sample);

/* Return the sample of white, which follows from the type. Refuse values that no image holds. */
int image_white(const struct writing *writing, const char *format);

/* Return a batch of real numbers as one of u8, or of u16 if any needs that. */
struct batch image_samples(const struct writing *writing);

#endif
