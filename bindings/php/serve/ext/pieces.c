/* Moves hidden state. A piece and its parked bytes trade places: while a request is current, what
 * it has parked is the server's, or zeroes. */
#include "hidden.h"

_Static_assert(PHP_SCOPE_PIECE_COUNT <= 64, "a set of pieces is one word");

TSRM_TLS php_scope_places php_scope_watched;

ZEND_TLS struct {
    php_scope_piece pieces[PHP_SCOPE_PIECE_COUNT];
    size_t offsets[PHP_SCOPE_PIECE_COUNT];
    size_t size;
    uint64_t described;
    uint64_t inherited;
    uint64_t ending;
    char *server_bytes;
} table;

#define FOR_EACH_PIECE(name, set)                                                                  \
    for (uint64_t rest = (set), (name) = 0; rest && ((name) = __builtin_ctzll(rest), true);        \
         rest &= rest - 1)

void php_scope_describe_piece(php_scope_piece_name name, php_scope_piece piece)
{
    uint64_t bit = (uint64_t)1 << name;
    table.pieces[name] = piece;
    table.offsets[name] = table.size;
    table.size += ZEND_MM_ALIGNED_SIZE(piece.size);
    table.described |= bit;
    table.inherited |= piece.separate ? bit : 0;
    table.ending |= piece.ends_with_request ? bit : 0;
}

static void *parked(php_scope_request *request, size_t name)
{
    if (UNEXPECTED(!request->hidden.bytes)) {
        /* Not from the engine's heap: a switch must not meet the memory limit. */
        request->hidden.bytes = pemalloc(table.size, true);
        table.server_bytes = request->self ? table.server_bytes : request->hidden.bytes;
    }
    return request->hidden.bytes + table.offsets[name];
}

static zend_always_inline void exchange_bytes(char *first, char *second, size_t size)
{
    char kept[16];
    memcpy(kept, first, size);
    memcpy(first, second, size);
    memcpy(second, kept, size);
}

static void exchange(const php_scope_piece *piece, char *bytes)
{
    if (piece->exchange) {
        piece->exchange(bytes);
        return;
    }
    char *live = piece->live;
    size_t left = piece->size;
    for (; left >= sizeof(uint64_t); left -= sizeof(uint64_t)) {
        exchange_bytes(live, bytes, sizeof(uint64_t));
        live += sizeof(uint64_t);
        bytes += sizeof(uint64_t);
    }
    while (left--) {
        exchange_bytes(live++, bytes++, 1);
    }
}

void php_scope_leave_pieces(php_scope_request *out)
{
    uint64_t in_use = 0;
#define NOTE_IF_IN_USE(name, test) in_use |= (test) ? PHP_SCOPE_PIECE(name) : 0;
    PHP_SCOPE_WATCHED_PIECES(NOTE_IF_IN_USE)
    out->hidden.parked = in_use | out->hidden.owned;
    FOR_EACH_PIECE(name, out->hidden.parked)
    {
        void *bytes = parked(out, name);
        if (in_use >> name & 1) {
            memset(bytes, 0, table.pieces[name].size);
        }
        exchange(&table.pieces[name], bytes);
    }
}

void php_scope_enter_pieces(php_scope_request *in)
{
    FOR_EACH_PIECE(name, in->hidden.parked)
    {
        const php_scope_piece *piece = &table.pieces[name];
        exchange(piece, parked(in, name));
        if (piece->refresh) {
            piece->refresh(piece->live);
        }
    }
    in->hidden.parked = 0;
}

void php_scope_own_pieces(uint64_t pieces)
{
    php_scope_request *request = php_scope_current_request;
    if (!request) {
        return;
    }
    FOR_EACH_PIECE(name, pieces & table.described & ~request->hidden.owned)
    {
        const php_scope_piece *piece = &table.pieces[name];
        void *bytes = parked(request, name);
        if (piece->exchange) {
            piece->separate(memset(bytes, 0, piece->size));
        } else {
            memcpy(bytes, piece->live, piece->size);
            if (piece->separate) {
                piece->separate(piece->live);
            }
        }
        request->hidden.owned |= (uint64_t)1 << name;
    }
}

void php_scope_inherit_pieces(void)
{
    php_scope_request *server = php_scope_server();
    FOR_EACH_PIECE(name, server->hidden.parked & table.inherited)
    {
        const php_scope_piece *piece = &table.pieces[name];
        piece->separate(memcpy(piece->live, parked(server, name), piece->size));
    }
}

void php_scope_end_pieces(php_scope_request *request)
{
    FOR_EACH_PIECE(name, request->hidden.owned & table.ending)
    {
        table.pieces[name].release(table.pieces[name].live);
    }
}

void php_scope_free_pieces(php_scope_request *request)
{
    FOR_EACH_PIECE(name, request->hidden.parked)
    {
        if (table.pieces[name].release) {
            table.pieces[name].release(parked(request, name));
        }
    }
    if (request->hidden.bytes) {
        pefree(request->hidden.bytes, true);
    }
}

void php_scope_separate_value(void *value)
{
    Z_TRY_ADDREF_P((zval *)value);
}

void php_scope_release_value(void *value)
{
    zval old = *(zval *)value;
    ZVAL_UNDEF((zval *)value);
    zval_ptr_dtor(&old);
}

void php_scope_release_name(void *string)
{
    php_scope_release_string(string);
}

void php_scope_release_resource(void *resource)
{
    zend_resource *old = *(zend_resource **)resource;
    *(zend_resource **)resource = NULL;
    if (old) {
        zend_list_delete(old);
    }
}

static void watch_nothing(void)
{
    static const php_scope_zlib_globals zeroes;
    const void *none = &zeroes;
    php_scope_watched =
        (php_scope_places){none, none, none, none, none, none, none, none, none, none, none, 0};
}

static void forget_pieces(void)
{
    if (table.described) {
        pefree(table.server_bytes, true);
        memset(&table, 0, sizeof(table));
    }
}

const php_scope_feature php_scope_pieces_feature = {
    .first_use = watch_nothing,
    .post_deactivate = forget_pieces,
};
