"""Calls libtorque.so as Open OnDemand does: libtorque.py LIBRARY CALL [ARGUMENT...] prints JSON."""
import ctypes as c
import gc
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
torque.pbs_strerror.restype = c.c_char_p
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
    "growth": growth,
}
result = calls[sys.argv[2]](*map(os.fsencode, sys.argv[3:]))
print(json.dumps({"result": result, "errno": errno.value,
                  "error": torque.pbs_strerror(errno.value).decode()}))
