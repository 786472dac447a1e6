/* Starts the features, and calls their hooks. */
#include "feature.h"

#include "ini.h"
#include "modules.h"

typedef struct known_feature {
    const php_scope_feature *feature;
    const php_scope_layer *layer;
    enum { OFF, LACKS_MODULE, ON } state;
} known_feature;

static known_feature *known;
static size_t known_count;

static bool is_switched_on(const php_scope_feature *feature)
{
    enum { MOST = sizeof(feature->settings) / sizeof(feature->settings[0]) };
    for (size_t i = 0; i < MOST && feature->settings[i]; i++) {
        const zend_ini_entry *entry = php_scope_ini_entry(feature->settings[i]);
        if (entry && !php_scope_is_on(entry->value)) {
            return false;
        }
    }
    return true;
}

static bool start_feature(php_scope_layer *layer, known_feature *entry)
{
    const php_scope_feature *feature = entry->feature;
    if (!is_switched_on(feature)) {
        return true;
    }
    if (feature->module && !php_scope_module(feature->module)) {
        entry->state = LACKS_MODULE;
        return true;
    }
    const char *mismatch = feature->probe ? feature->probe() : NULL;
    if (mismatch) {
        layer->mismatch = mismatch;
        return layer->is_optional || php_scope_refuse(mismatch);
    }
    entry->state = ON;
    return !feature->startup || feature->startup();
}

bool php_scope_layer_start(php_scope_layer *layer, const php_scope_feature *const *features)
{
    size_t count = 0;
    while (features[count]) {
        count++;
    }
    known = perealloc(known, (known_count + count) * sizeof(*known), true);
    for (size_t i = 0; i < count; i++) {
        known_feature *entry = &known[known_count++];
        *entry = (known_feature){features[i], layer, OFF};
        if (!start_feature(layer, entry)) {
            return false;
        }
    }
    return true;
}

static void call_hook(const known_feature *entry, size_t hook)
{
    void (*function)(void) = *(void (*const *)(void))((const char *)entry->feature + hook);
    if (function && entry->state == ON) {
        function();
    }
}

void php_scope_layer_begin_use(const php_scope_layer *layer)
{
    for (size_t i = 0; i < known_count; i++) {
        if (known[i].layer == layer) {
            call_hook(&known[i], offsetof(php_scope_feature, first_use));
        }
    }
}

bool php_scope_layer_check_modules(const php_scope_layer *layer)
{
    for (size_t i = 0; i < known_count; i++) {
        const char *module = known[i].feature->module;
        if (known[i].layer == layer && known[i].state == LACKS_MODULE && php_scope_module(module)) {
            zend_throw_error(NULL, "Cannot isolate the state of %s, which dl() loaded: use php.ini",
                             module);
            return false;
        }
    }
    return true;
}

void php_scope_features_call(size_t hook)
{
    for (size_t i = 0; i < known_count; i++) {
        call_hook(&known[i], hook);
    }
}

void php_scope_features_call_reversed(size_t hook)
{
    for (size_t i = known_count; i-- > 0;) {
        call_hook(&known[i], hook);
    }
}

void php_scope_features_free(void)
{
    pefree(known, true);
    known = NULL;
    known_count = 0;
}
