#include "lib/policy/lua/sandbox.h"

#include "lib/policy/lua/arena.h"
#include "lib/util/text.h"

#include <errno.h>
#include <lualib.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* Slurm uses no real-time signal. This one goes only to a thread that has overrun its budget. */
#define CLOCK_SIGNAL (SIGRTMIN + 11)

#ifndef sigev_notify_thread_id /* glibc names the field only from 2.41 on */
#define sigev_notify_thread_id _sigev_un._tid
#endif

/* slurmctld's threads have 1 MB of stack. */
enum { ARENA_BYTES = 32 << 20, STACK_BYTES = 256 << 10, TEXT_OVERHEAD = 32 };

enum ending { RAN, FINISHED, FAILED, OUT_OF_TIME, OUT_OF_MEMORY, OUT_OF_STACK };

struct sandbox {
    pthread_mutex_t turn;
    struct arena arena;
    lua_State *state;

    /* Of the current run. */
    const char *file;
    void *context;
    struct errmsg *err;
    size_t text_left;
    uintptr_t stack_top;
    sigjmp_buf exit;
    enum ending ending;
    volatile sig_atomic_t line, overdue, interruptible;
};

static struct sandbox *box_of(lua_State *L)
{
    return *(struct sandbox **)lua_getextraspace(L);
}

static _Noreturn void leave(struct sandbox *box, enum ending ending)
{
    box->interruptible = false;
    box->ending = ending;
    siglongjmp(box->exit, 1);
}

/* The first tick asks the run to stop at its next line. If a second finds it still going, it is
 * inside one long operation, such as a pattern match or a table.move, where Lua calls no hook.
 * Lua's own code holds no lock and no memory outside the arena, so the handler jumps out of it.
 * The jump can also leave a function of libc that Lua has called, such as snprintf(). POSIX does
 * not promise that this is safe. It is with glibc, whose snprintf() takes no lock and, for the
 * formats that Lua allows, works on the stack. The runaways of test_policy_lua.c try it. */
static void on_tick(int signal, siginfo_t *info, void *unused)
{
    struct sandbox *box = info->si_value.sival_ptr;

    (void)signal;
    (void)unused;
    if (info->si_code != SI_TIMER)
        return;
    if (box->overdue && box->interruptible)
        leave(box, OUT_OF_TIME);
    box->overdue = true;
}

static void on_line(lua_State *L, lua_Debug *where)
{
    struct sandbox *box = box_of(L);

    box->line = where->currentline;
    if (box->overdue)
        leave(box, OUT_OF_TIME);
    /* Lua's own count of C calls misses some ways to nest coroutines. */
    if (box->stack_top - (uintptr_t)__builtin_frame_address(0) > STACK_BYTES)
        leave(box, OUT_OF_STACK);
}

static void *allocate(void *data, void *block, size_t old_size, size_t size)
{
    struct sandbox *box = data;
    void *moved = arena_resize(&box->arena, block, old_size, size);

    if (size && !moved)
        leave(box, OUT_OF_MEMORY);
    return moved;
}

void *sandbox_context(lua_State *L)
{
    return box_of(L)->context;
}

bool sandbox_is_frozen(lua_State *L)
{
    return box_of(L)->arena.saved;
}

unsigned sandbox_line(lua_State *L)
{
    lua_Debug where;

    if (lua_getstack(L, 1, &where) && lua_getinfo(L, "l", &where) && where.currentline > 0)
        return (unsigned)where.currentline;
    return (unsigned)box_of(L)->line;
}

void sandbox_finish(lua_State *L)
{
    leave(box_of(L), FINISHED);
}

void sandbox_fail(lua_State *L, unsigned line, const char *format, ...)
{
    struct sandbox *box = box_of(L);
    char text[sizeof box->err->text];
    va_list args;

    box->interruptible = false;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    errmsg_format(box->err, STATUS_FAILED, "%s:%u: %s", box->file, line ? line : sandbox_line(L),
                  text);
    leave(box, FAILED);
}

const char *sandbox_text(lua_State *L, int index, const char *what)
{
    struct sandbox *box = box_of(L);
    size_t length;
    const char *text;
    int whole;
    lua_Integer number = lua_tointegerx(L, index, &whole);

    /* Division gives 4.0, which is meant as 4. */
    if (whole && lua_type(L, index) == LUA_TNUMBER) {
        index = lua_absindex(L, index);
        lua_pushinteger(L, number);
        lua_replace(L, index);
    }
    text = lua_tolstring(L, index, &length);
    if (!text)
        sandbox_fail(L, 0, "%.80s: must be a string, not %s", what, luaL_typename(L, index));
    if (length + TEXT_OVERHEAD > box->text_left)
        sandbox_fail(L, 0, "%.80s: the policy has handed over too much text", what);
    if (strlen(text) != length)
        sandbox_fail(L, 0, "%.80s: holds a NUL character", what);
    box->text_left -= length + TEXT_OVERHEAD;
    return text;
}

static int call_uninterrupted(lua_State *L)
{
    struct sandbox *box = box_of(L);
    int results;

    if (box->overdue)
        leave(box, OUT_OF_TIME);
    box->interruptible = false;
    results = lua_tocfunction(L, lua_upvalueindex(2))(L);
    box->interruptible = true;
    return results;
}

void sandbox_push_function(lua_State *L, lua_CFunction function)
{
    lua_pushcfunction(L, function);
    lua_pushcclosure(L, call_uninterrupted, 2);
}

void sandbox_add_functions(lua_State *L, const luaL_Reg *functions)
{
    for (; functions->name; functions++) {
        lua_pushstring(L, functions->name);
        lua_pushnil(L);
        sandbox_push_function(L, functions->func);
        lua_rawset(L, -3);
    }
}

/* A finalizer could run inside any function that allocates, an uninterrupted one included. */
static int set_metatable(lua_State *L)
{
    lua_settop(L, 2);
    lua_pushliteral(L, "__gc");
    if (lua_istable(L, 2) && lua_rawget(L, 2) != LUA_TNIL)
        sandbox_fail(L, 0, "__gc: a policy has no finalizers; remove it");
    lua_settop(L, 2);
    return lua_tocfunction(L, lua_upvalueindex(1))(L);
}

static int open_libraries(lua_State *L)
{
    static const luaL_Reg libraries[] = {
        {LUA_COLIBNAME, luaopen_coroutine}, {LUA_TABLIBNAME, luaopen_table},
        {LUA_MATHLIBNAME, luaopen_math},    {LUA_UTF8LIBNAME, luaopen_utf8},
        {LUA_STRLIBNAME, luaopen_string},
    };
    static const char *const removed[] = {"collectgarbage", "dofile", "load",
                                          "loadfile",       "print",  "warn"};

    for (size_t i = 0; i < ARRAY_SIZE(libraries); i++)
        luaL_requiref(L, libraries[i].name, libraries[i].func, true);
    lua_pushnil(L);
    lua_setfield(L, -2, "dump");
    for (size_t i = 0; i < ARRAY_SIZE(removed); i++) {
        lua_pushnil(L);
        lua_setglobal(L, removed[i]);
    }
    lua_getglobal(L, "setmetatable");
    lua_pushcclosure(L, set_metatable, 1);
    lua_setglobal(L, "setmetatable");
    return 0;
}

static void call(struct sandbox *box, lua_CFunction body)
{
    lua_State *L = box->state;
    const char *message;

    lua_pushcfunction(L, body);
    if (lua_pcall(L, 0, 0, 0) == LUA_OK)
        return;
    box->interruptible = false;
    message = lua_isstring(L, -1) ? lua_tostring(L, -1) : "error() was given no message";
    if (!text_after(message, box->file))
        sandbox_fail(L, 0, "%.800s", message);
    /* Each coroutine that an error passes through puts its own position in front. */
    while (strchr(message, ' ') && text_after(strchr(message, ' ') + 1, box->file))
        message = strchr(message, ' ') + 1;
    errmsg_format(box->err, STATUS_FAILED, "%.800s", message);
    leave(box, FAILED);
}

/* job_submit/lua may have brought another Lua into the process, whose symbols can take the place of
 * ours. So the version is checked first, with calls that every Lua has. */
static void open_state(struct sandbox *box)
{
    lua_State *L = lua_newstate(allocate, box);
    const char *version;

    luaopen_base(L);
    lua_getfield(L, 1, "_VERSION");
    version = lua_tostring(L, -1);
    if (!text_equal(version, LUA_VERSION)) {
        errmsg_format(box->err, STATUS_FAILED,
                      "built for " LUA_VERSION ", but another plugin has put %.20s in its place; "
                      "build both with one Lua",
                      version);
        leave(box, FAILED);
    }
    lua_settop(L, 0);
    *(struct sandbox **)lua_getextraspace(L) = box;
    lua_sethook(L, on_line, LUA_MASKLINE, 0);
    box->state = L;
    call(box, open_libraries);
}

static void enter(struct sandbox *box, lua_CFunction body)
{
    box->ending = RAN;
    box->stack_top = (uintptr_t)__builtin_frame_address(0);
    if (sigsetjmp(box->exit, false))
        return;
    if (!box->state)
        open_state(box);
    box->interruptible = true;
    call(box, body);
    box->interruptible = false;
}

/* CPU time, so that a busy machine does not make a good hook fail. */
static int enter_with_clock(struct sandbox *box, long milliseconds, lua_CFunction body)
{
    struct timespec span = {milliseconds / 1000, milliseconds % 1000 * 1000000};
    struct sigevent event = {
        .sigev_notify = SIGEV_THREAD_ID, .sigev_signo = CLOCK_SIGNAL, .sigev_value.sival_ptr = box};
    sigset_t tick, before;
    timer_t timer;

    event.sigev_notify_thread_id = (pid_t)syscall(SYS_gettid);
    if (timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer) < 0)
        return errmsg_set(box->err, STATUS_FAILED, "%s: no timer to run it under: %s; try again",
                          box->file, strerror(errno));
    sigemptyset(&tick);
    sigaddset(&tick, CLOCK_SIGNAL);
    pthread_sigmask(SIG_UNBLOCK, &tick, &before);
    box->overdue = false;
    timer_settime(timer, 0, &(struct itimerspec){span, span}, NULL);
    enter(box, body);
    timer_delete(timer);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return 0;
}

static int report(const struct sandbox *box, const struct budget *budget)
{
    switch (box->ending) {
    case OUT_OF_TIME:
        errmsg_format(box->err, STATUS_FAILED, "ran past its time limit of %ld ms",
                      budget->milliseconds);
        break;
    case OUT_OF_MEMORY:
        errmsg_format(box->err, STATUS_FAILED, "ran past its memory limit of %zu MB",
                      budget->memory >> 20);
        break;
    case OUT_OF_STACK:
        errmsg_format(box->err, STATUS_FAILED, "calls are nested too deeply");
        break;
    case FAILED: /* it has its message and its line already */
        return -1;
    case RAN:
    case FINISHED:
        return 0;
    }
    return errmsg_prefix(box->err, "%s:%d", box->file, (int)box->line);
}

int sandbox_run(struct sandbox *box, const char *file, const struct budget *budget,
                lua_CFunction body, void *context, struct errmsg *err)
{
    size_t limit;
    int result;

    pthread_mutex_lock(&box->turn);
    limit = box->arena.state.used + budget->memory;
    box->arena.limit = limit < ARENA_BYTES ? limit : ARENA_BYTES;
    box->file = file;
    box->context = context;
    box->err = err;
    box->text_left = budget->text;
    box->line = 1;
    result = enter_with_clock(box, budget->milliseconds, body);
    if (result == 0)
        result = report(box, budget);
    if (box->arena.saved)
        arena_restore(&box->arena);
    pthread_mutex_unlock(&box->turn);
    return result;
}

int sandbox_freeze(struct sandbox *box, struct errmsg *err)
{
    return arena_save(&box->arena) < 0 ? errmsg_nomem(err) : 0;
}

static void catch_ticks(void)
{
    struct sigaction action = {.sa_sigaction = on_tick, .sa_flags = SA_SIGINFO | SA_RESTART};

    sigaction(CLOCK_SIGNAL, &action, NULL);
}

struct sandbox *sandbox_create(struct errmsg *err)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    struct sandbox *box = calloc(1, sizeof *box);

    if (!box || arena_open(&box->arena, ARENA_BYTES) < 0) {
        free(box);
        errmsg_nomem(err);
        return NULL;
    }
    pthread_mutex_init(&box->turn, NULL);
    pthread_once(&once, catch_ticks);
    return box;
}

void sandbox_destroy(struct sandbox *box)
{
    if (!box)
        return;
    arena_close(&box->arena);
    pthread_mutex_destroy(&box->turn);
    free(box);
}
