/* Reserved words, and suggestions for misspelt names. */
#include "base/reserved.h"
#include "base/suggest.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static void knows_whole_keywords(void **state)
{
    (void)state;
    assert_true(reserved_word("always") && reserved_word("logic") && reserved_word("xor_eq"));
    assert_false(reserved_word("alway") || reserved_word("Reg") || reserved_word(""));
}

static void suggests_only_what_is_close(void **state)
{
    static const char *const names[] = {"X", "weights", "weight", "TAPS"};

    (void)state;
    assert_string_equal(suggest_closest("x", names, 4), "X");
    assert_string_equal(suggest_closest("wieght", names, 4), "weight");
    assert_string_equal(suggest_closest("taps", names, 4), "TAPS");
    assert_null(suggest_closest("Y", names, 4));
    assert_null(suggest_closest("bias", names, 4));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(knows_whole_keywords),
                                       cmocka_unit_test(suggests_only_what_is_close)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
