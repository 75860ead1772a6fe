#include "textbook/textbook.h"

mappings textbook_search(struct arena *arena, struct recurrences *all,
                         const struct recurrence *recurrence,
                         const struct textbook_request *request)
{
    (void)arena, (void)all, (void)request;
    diag_error(recurrence->stage->span, "unpartitioned arrays are not built yet");
}
