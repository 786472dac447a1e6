/* The `files` module waits in flock() with no way out. It skips that for a file that it has open
 * already, so this opens and locks the file for it. It also spares most writes their truncation. */
#include "internal.h"

#ifdef PHP_SCOPE_HAS_SESSION

#include "../engine/private/session_files.h"

#include <fcntl.h>

/* Not the path, which has many spellings. */
static zend_string *key_of(const zend_stat_t *file)
{
    uint64_t identity[] = {file->st_dev, file->st_ino};
    return zend_string_init((const char *)identity, sizeof(identity), false);
}

zend_string *php_scope_session_locked_file(const void *data)
{
    zend_stat_t file;
    return zend_fstat(((const engine_session_files *)data)->fd, &file) == 0 ? key_of(&file) : NULL;
}

static int open_file(const engine_session_files *data, const zend_string *id)
{
    char path[MAXPATHLEN];
    size_t length = ZSTR_LEN(data->basedir);
    if (php_scope_ext_session.valid_key(ZSTR_VAL(id)) != SUCCESS ||
        ZSTR_LEN(id) <= data->dirdepth ||
        length + 2 * data->dirdepth + sizeof("/sess_") + ZSTR_LEN(id) > sizeof(path)) {
        return -1;
    }
    memcpy(path, ZSTR_VAL(data->basedir), length);
    for (size_t level = 0; level < data->dirdepth; level++) {
        path[length++] = '/';
        path[length++] = ZSTR_VAL(id)[level];
    }
    snprintf(path + length, sizeof(path) - length, "/sess_%s", ZSTR_VAL(id));
    return VCWD_OPEN_MODE(path, O_CREAT | O_RDWR | O_NOFOLLOW | O_CLOEXEC, data->filemode);
}

/* The module's rule against another application's sessions. */
static bool has_trusted_owner(const zend_stat_t *file)
{
    return file->st_uid == 0 || file->st_uid == getuid() || file->st_uid == geteuid() ||
           getuid() == 0;
}

bool php_scope_session_lock_file(session_storage *storage, zend_string *id)
{
    engine_session_files *data = storage->data;
    if (data->fd != -1) {
        if (data->last_key && zend_string_equals(data->last_key, id)) {
            return true;
        }
        close(data->fd);
        data->fd = -1;
    }
    php_scope_release_string(&data->last_key);
    php_scope_session_leave_queue(storage);

    /* Where this fails, the module tries for itself and says what is wrong. */
    int file = open_file(data, id);
    if (file == -1) {
        return true;
    }
    zend_stat_t status;
    if (zend_fstat(file, &status) != 0 || !has_trusted_owner(&status)) {
        close(file);
        return true;
    }
    if (!php_scope_session_lock(storage, key_of(&status), file)) {
        return false;
    }
    data->fd = file;
    data->last_key = zend_string_copy(id);
    return true;
}

/* ps_files_write() empties the file first: for shorter data, and in PHP 8.2.37 always. ext4 takes
 * that for a file being replaced, and starts a write to the disk as it is closed. */
bool php_scope_session_overwrite_file(const session_storage *storage, const zend_string *bytes)
{
    int file = ((const engine_session_files *)storage->data)->fd;
    off_t length = (off_t)ZSTR_LEN(bytes);
    off_t old_length = lseek(file, 0, SEEK_END);
    /* For empty data, only the truncation renews the file's time. */
    bool must_cut = length < old_length || !length;
    return old_length != -1 && (!must_cut || ftruncate(file, length) == 0) &&
           pwrite(file, ZSTR_VAL(bytes), ZSTR_LEN(bytes), 0) == length;
}

#endif
