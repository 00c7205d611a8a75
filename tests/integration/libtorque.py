"""Calls libtorque.so as Open OnDemand and DRMAA do: libtorque.py LIBRARY CALL [ARGUMENT...] prints JSON."""
import ctypes as c
import gc
import itertools
import json
import os
import signal
import sys


class Attribute(c.Structure):
    pass


class Status(c.Structure):
    pass


Attribute._fields_ = [("next", c.POINTER(Attribute)), ("name", c.c_char_p), ("resource", c.c_char_p),
                      ("value", c.c_char_p), ("op", c.c_int)]
Status._fields_ = [("next", c.POINTER(Status)), ("name", c.c_char_p),
                   ("attribs", c.POINTER(Attribute)), ("text", c.c_char_p)]
EQ = 4

torque = c.CDLL(sys.argv[1], mode=os.RTLD_LOCAL)
errno = c.c_int.in_dll(torque, "pbs_errno")
for texter in "strerror", "geterrmsg", "submit", "locjob":
    getattr(torque, f"pbs_{texter}").restype = c.c_char_p
torque.pbs_selectjob.restype = c.POINTER(c.c_char_p)
for lister in "statjob", "selstat", "statnode", "statque", "statserver":
    getattr(torque, f"pbs_{lister}").restype = c.POINTER(Status)
connection = torque.pbs_connect(b"any.host")


def walk(pointer):
    while pointer:
        yield pointer.contents
        pointer = pointer.contents.next


def take(objects):
    found = {each.name.decode(): {
        (a.name if a.resource is None else a.name + b"." + a.resource).decode(): a.value.decode()
        for a in walk(each.attribs)} for each in walk(objects)}
    torque.pbs_statfree(objects)
    return found


def stat(kind, name=b"", only=None):
    wanted = only and c.byref(Attribute(name=only))
    return take(getattr(torque, f"pbs_stat{kind.decode()}")(connection, name, wanted, None))


def attributes(settings):
    """The list for words such as Resource_List.nodes=2."""
    first = None
    for setting in reversed(settings):
        key, _, value = setting.partition(b"=")
        name, _, resource = key.partition(b".")
        first = c.pointer(Attribute(first, name, resource or None, value))
    return first


def ids(name, value):
    found = torque.pbs_selectjob(connection, c.byref(Attribute(name=name, value=value, op=EQ)), None)
    return list(itertools.takewhile(bool, found))


class MallocInfo(c.Structure):
    _fields_ = [("fields", c.c_size_t * 10)]


def held():
    libc = c.CDLL(None)
    libc.mallinfo2.restype = MallocInfo
    return libc.mallinfo2().fields[7], len(os.listdir("/proc/self/fd"))


def growth(job):
    """The bytes and descriptors that each further pair of calls keeps, in a host with no wait()."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    marks = []
    for _ in range(5):
        for _ in range(20):
            assert stat(b"job", job) and not stat(b"job", b"999999")
        gc.collect()
        marks.append(held())
    # A leak shows in every round; Python's own growth only in some.
    return [max(min(b - a for a, b in zip(series, series[1:])), 0) // 20 for series in zip(*marks)]


calls = {
    "stat": stat,
    "server": lambda: take(torque.pbs_statserver(connection, None, None)),
    "select": lambda name, value: take(torque.pbs_selstat(
        connection, c.byref(Attribute(name=name, resource=b"", value=value, op=EQ)), None)),
    "delete": lambda job: torque.pbs_deljob(connection, job, None),
    "hold": lambda job: torque.pbs_holdjob(connection, job, b"u", None),
    "release": lambda job: torque.pbs_rlsjob(connection, job, b"u", None),
    "purge": lambda job: torque.pbs_deljob(connection, job, b"delpurge=1"),
    "submit": lambda script, queue, *settings: torque.pbs_submit(
        connection, attributes(settings), script, queue, None),
    "alter": lambda job, *settings: torque.pbs_alterjob(connection, job, attributes(settings), None),
    "move": lambda job, queue: torque.pbs_movejob(connection, job, queue, None),
    "signal": lambda job, name: torque.pbs_sigjob(connection, job, name, None),
    "locate": lambda job: torque.pbs_locjob(connection, job, None),
    "ids": ids,
    "growth": growth,
}
result = calls[sys.argv[2]](*map(os.fsencode, sys.argv[3:]))
print(json.dumps({"result": result, "errno": errno.value,
                  "error": torque.pbs_strerror(errno.value),
                  "message": torque.pbs_geterrmsg(connection)}, default=bytes.decode))
