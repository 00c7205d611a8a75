/* pbs_error.h: the error numbers of libtorque, which are Torque's. pbs_strerror() has their texts.
 * Some never occur here, and are named because programs have a case for them. */
#ifndef PBS_ERROR_H
#define PBS_ERROR_H

#define PBSE_NONE 0
#define PBSE_ 15000 /* all others lie above it */

enum {
    PBSE_UNKJOBID = 15001,
    PBSE_NOATTR = 15002,
    PBSE_ATTRRO = 15003,
    PBSE_IVALREQ = 15004,
    PBSE_UNKREQ = 15005,
    PBSE_TOOMANY = 15006,
    PBSE_PERM = 15007,
    PBSE_BADHOST = 15010,
    PBSE_JOBEXIST = 15011,
    PBSE_SYSTEM = 15012,
    PBSE_INTERNAL = 15013,
    PBSE_REGROUTE = 15014,
    PBSE_UNKSIG = 15015,
    PBSE_BADATVAL = 15016,
    PBSE_MODATRRUN = 15017,
    PBSE_BADSTATE = 15018,
    PBSE_UNKQUE = 15020,
    PBSE_BADCRED = 15021,
    PBSE_EXPIRED = 15022,
    PBSE_QUNOENB = 15023,
    PBSE_QACESS = 15024,
    PBSE_BADUSER = 15025,
    PBSE_HOPCOUNT = 15026,
    PBSE_QUEEXIST = 15027,
    PBSE_ATTRTYPE = 15028,
    PBSE_QUEBUSY = 15029,
    PBSE_QUENBIG = 15030,
    PBSE_NOSUP = 15031,
    PBSE_QUENOEN = 15032,
    PBSE_PROTOCOL = 15033,
    PBSE_BADATLST = 15034,
    PBSE_NOCONNECTS = 15035,
    PBSE_NOSERVER = 15036,
    PBSE_UNKRESC = 15037,
    PBSE_EXCQRESC = 15038,
    PBSE_QUENODFLT = 15039,
    PBSE_NORERUN = 15040,
    PBSE_ROUTEREJ = 15041,
    PBSE_ROUTEEXPD = 15042,
    PBSE_MOMREJECT = 15043,
    PBSE_BADSCRIPT = 15044,
    PBSE_STAGEIN = 15045,
    PBSE_RESCUNAV = 15046,
    PBSE_BADGRP = 15047,
    PBSE_MAXQUED = 15048,
    PBSE_CKPBSY = 15049,
    PBSE_EXLIMIT = 15050,
    PBSE_BADACCT = 15051,
    PBSE_ALRDYEXIT = 15052,
    PBSE_NOCOPYFILE = 15053,
    PBSE_CLEANEDOUT = 15054,
    PBSE_NOSYNCMSTR = 15055,
    PBSE_BADDEPEND = 15056,
    PBSE_DUPLIST = 15057,
    PBSE_DISPROTO = 15058,
    PBSE_EXECTHERE = 15059,
    PBSE_SISREJECT = 15060,
    PBSE_SISCOMM = 15061,
    PBSE_SVRDOWN = 15062,
    PBSE_CKPSHORT = 15063,
    PBSE_UNKNODE = 15064,
    PBSE_UNKNODEATR = 15065,
    PBSE_NONODES = 15066,
    PBSE_NODENBIG = 15067,
    PBSE_NODEEXIST = 15068,
    PBSE_BADNDATVAL = 15069,
    PBSE_MUTUALEX = 15070,
    PBSE_GMODERR = 15071,
    PBSE_NORELYMOM = 15072,
    PBSE_NOTSNODE = 15073,
    PBSE_MAXUSERQUED = 15076,
    PBSE_UNKARRAYID = 15082,
    PBSE_BAD_ARRAY_REQ = 15083,
    PBSE_TIMEOUT = 15085,
    PBSE_JOBNOTFOUND = 15086,
    PBSE_NOJOBARRAYS = 15089,
    PBSE_MEM_MALLOC = 15091,
};

#ifdef __cplusplus
extern "C" {
#endif

/* A failing call sets it, and no call clears it. All threads share it. */
extern int pbs_errno;

/* For this thread's last failure the text has the cause; it lasts until the thread's next call. */
char *pbs_strerror(int error);
/* What a number means in general. */
char *pbse_to_txt(int error);

#ifdef __cplusplus
}
#endif

#endif
