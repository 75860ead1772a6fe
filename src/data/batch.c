#include "data/batch.h"

#include "base/text.h"

#include <inttypes.h>

struct batch batch_new(struct arena *arena, const struct array *array, int64_t problems)
{
    return (struct batch){array, problems,
                          arena_array(arena, int64_t, (size_t)(problems * array->count))};
}

int64_t batch_size(const struct batch *batch)
{
    return batch->problems * batch->array->count;
}

int64_t *batch_problem(const struct batch *batch, int64_t problem)
{
    return batch->values + problem * batch->array->count;
}

wide batch_value(const struct batch *batch, int64_t position)
{
    int64_t bits = batch->values[position];

    return batch->array->type.is_signed ? (wide)bits : (wide)(uint64_t)bits;
}

int64_t array_row_length(const struct array *array)
{
    return array->rank ? array->shape[array->rank - 1] : 1;
}

const char *array_shape_text(struct arena *arena, const struct array *array)
{
    struct text text = text_new(arena);

    text_printf(&text, "%s", array->name);
    for (int axis = 0; axis < array->rank; axis++)
        text_printf(&text, "%s%" PRId64, axis ? ", " : "[", array->shape[axis]);
    text_printf(&text, "%s", array->rank ? "]" : "");
    return text.at;
}
