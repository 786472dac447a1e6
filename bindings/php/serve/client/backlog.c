/* Bytes that have to wait: in memory while they are few, and in a temporary file after that. */
#include "backlog.h"

#include "php_open_temporary_file.h"

#include <fcntl.h>

enum { MEMORY_LIMIT = 1 << 20, PIECE_SIZE = 1 << 16 };

static bool open_file(php_scope_backlog *backlog)
{
    zend_string *path = NULL;
    /* Where PHP keeps a long body. */
    backlog->file =
        php_open_temporary_fd_ex(PG(upload_tmp_dir), "scope", &path, PHP_TMP_FILE_SILENT);
    if (backlog->file >= 0) {
        unlink(ZSTR_VAL(path));
        zend_string_release(path);
        fcntl(backlog->file, F_SETFD, FD_CLOEXEC);
    }
    return backlog->file >= 0;
}

static bool write_at(int file, const char *bytes, size_t length, zend_off_t offset)
{
    for (size_t done = 0; done < length;) {
        ssize_t written = pwrite(file, bytes + done, length - done, offset + (zend_off_t)done);
        if (written < 0 && errno != EINTR) {
            return false;
        }
        done += (size_t)MAX(written, 0);
    }
    return true;
}

/* Appends what is in memory, and then `bytes`, to the file. Changes nothing if it cannot. */
static bool spill(php_scope_backlog *backlog, const char *bytes, size_t length)
{
    if (!backlog->file_end && !open_file(backlog)) {
        return false;
    }
    const zend_string *held = backlog->memory.s ? backlog->memory.s : ZSTR_EMPTY_ALLOC();
    zend_off_t middle = backlog->file_end + (zend_off_t)ZSTR_LEN(held);
    if (!write_at(backlog->file, ZSTR_VAL(held), ZSTR_LEN(held), backlog->file_end) ||
        !write_at(backlog->file, bytes, length, middle)) {
        if (!backlog->file_end) {
            close(backlog->file);
        }
        return false;
    }
    backlog->file_end = middle + (zend_off_t)length;
    smart_str_free(&backlog->memory);
    return true;
}

bool php_scope_backlog_store(php_scope_backlog *backlog, const char *bytes, size_t length,
                             size_t memory_limit)
{
    if (UNEXPECTED(smart_str_get_len(&backlog->memory) + length > memory_limit)) {
        return spill(backlog, bytes, length);
    }
    smart_str_appendl(&backlog->memory, bytes, length);
    return true;
}

void php_scope_backlog_add(php_scope_backlog *backlog, const char *bytes, size_t length)
{
    if (UNEXPECTED(!php_scope_backlog_store(backlog, bytes, length, MEMORY_LIMIT))) {
        smart_str_appendl(&backlog->memory, bytes, length);
    }
}

static void close_file(php_scope_backlog *backlog)
{
    close(backlog->file);
    backlog->file_start = 0;
    backlog->file_end = 0;
}

static size_t read_file(php_scope_backlog *backlog, char *buffer, size_t most)
{
    size_t length = MIN((size_t)(backlog->file_end - backlog->file_start), most);
    if (pread(backlog->file, buffer, length, backlog->file_start) != (ssize_t)length) {
        return 0;
    }
    backlog->file_start += (zend_off_t)length;
    if (backlog->file_start == backlog->file_end) {
        close_file(backlog);
    }
    return length;
}

zend_string *php_scope_backlog_take(php_scope_backlog *backlog)
{
    if (EXPECTED(!backlog->file_end)) {
        smart_str_0(&backlog->memory);
        zend_string *all = backlog->memory.s;
        backlog->memory = (smart_str){0};
        return all;
    }
    size_t length = (size_t)MIN(backlog->file_end - backlog->file_start, PIECE_SIZE);
    zend_string *piece = zend_string_alloc(length, false);
    if (!read_file(backlog, ZSTR_VAL(piece), length)) {
        zend_string_efree(piece);
        return NULL;
    }
    ZSTR_VAL(piece)[length] = '\0';
    return piece;
}

size_t php_scope_backlog_read(php_scope_backlog *backlog, char *buffer, size_t most)
{
    if (backlog->file_end) {
        return read_file(backlog, buffer, most);
    }
    zend_string *held = backlog->memory.s;
    size_t length = MIN(ZSTR_LEN(held), most);
    memcpy(buffer, ZSTR_VAL(held), length);
    ZSTR_LEN(held) -= length;
    memmove(ZSTR_VAL(held), ZSTR_VAL(held) + length, ZSTR_LEN(held));
    return length;
}

void php_scope_backlog_prepend(php_scope_backlog *backlog, php_scope_backlog *earlier)
{
    zend_string *piece = NULL;
    while (php_scope_backlog_size(backlog) && (piece = php_scope_backlog_take(backlog))) {
        php_scope_backlog_add(earlier, ZSTR_VAL(piece), ZSTR_LEN(piece));
        zend_string_release(piece);
    }
    php_scope_backlog_clear(backlog);
    *backlog = *earlier;
    *earlier = (php_scope_backlog){0};
}

void php_scope_backlog_clear(php_scope_backlog *backlog)
{
    smart_str_free(&backlog->memory);
    if (backlog->file_end) {
        close_file(backlog);
    }
}
