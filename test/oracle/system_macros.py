"""Compares the code of Fanfold's RT-11 system macros with that of DEC's.

Seeded calls of every macro, with every form of argument, are assembled by ff-as
with its own library and by DEC's MACRO with SYSMAC.SML. Both objects are linked,
so that relocation counts too, and the code of each call must be the same.

RT11 is a command that runs RT-11 command lines, as in
    RT11 --put FILE --get NAME --out FOLDER 'MACRO CALLS'
"""

import argparse
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

SLOT = 0o100  # The bytes that each call has to itself.
CALLS_PER_MODULE = 600

# The macros that take each list of arguments.
AREA_FORMS = {
    "AREA ADDR": ".CNTXSW .CRAW .CRRG .ELAW .ELRG .GMCX .GTIM .MAP .MTSTAT .PEEK .PROTECT .SDTTM "
                 ".SFPA .SPCPS .TRPSET .UNMAP .UNPROTECT",
    "AREA ADDR NUM": ".CDFN", "AREA CHAN OCHAN JOBBLK": ".CHCOPY", "AREA ID TIME": ".CMKT",
    "AREA CHAN ADDR": ".CSTAT", "AREA CHAN DBLK SEQNUM": ".DELETE .LOOKUP",
    "AREA ADDR LINK": ".DEVICE", "AREA CHAN DBLK LEN SEQNUM": ".ENTER",
    "AREA CHAN DBLK PROT": ".FPROT", "AREA ADDR JOBBLK": ".GTJB", "AREA OFFSE": ".GVAL",
    "AREA TIME CRTN ID": ".MRKT", "AREA ADDR UNIT": ".MTATCH .MTGET .MTPRNT .MTSET",
    "AREA UNIT": ".MTDTCH .MTRCTO", "AREA ADDR UNIT CHRCNT": ".MTIN .MTOUT",
    "AREA ADDR VALUE": ".POKE", "AREA OFFSE VALUE": ".PVAL",
    "AREA BUF WCNT CRTN": ".RCVD .RCVDC .RCVDW .SDAT .SDATC .SDATW",
    "AREA CHAN BUF WCNT BLK CRTN": ".READ .READW .WRITE .WRITW",
    "AREA CHAN BUF WCNT CRTN BLK": ".READC .WRITC", "AREA CHAN DBLK": ".RENAME",
    "AREA CHAN CBLK": ".REOPEN .SAVESTATUS", "AREA ADDR TYPE": ".SCCA",
    "AREA CHAN DBLK DATE": ".SFDAT", "AREA CHAN FUNC BUF WCNT BLK CRTN": ".SPFUN",
    "AREA TIME": ".TWAIT",
}
OTHER_FORMS = {
    "": ".CHAIN .DATE .EXIT .HERR .HRESET .LOCK .MWAIT .RCTRLO .RSUM .SERR .SPND .SRESET .TLOCK "
        ".TTINR .TTOUTR .UNLOCK",
    "CHAN": ".ABTIO .CLOSE .PURGE .WAIT", "DEVSPC DEFEXT CSTRNG LINBUF": ".CSIGEN",
    "OUTSPC DEFEXT CSTRNG LINBUF": ".CSISPC", "RETSPC DNAM": ".DSTATUS", "ADDR DNAM": ".FETCH",
    "LINBUF PROMPT TYPE": ".GTLIN", "ADDR": ".MFPS .MTPS .PRINT .SETTOP", "ADDR LEN": ".QSET",
    "DNAM": ".RELEAS", "CHAR": ".TTYIN .TTYOUT", "AREA": ".SYNCH", "PRIO PIC": ".INTEN",
    "RGSIZ RGSTA NAME BASE": ".RDBBK", "WNAPR WNSIZ WNRID WNOFF WNLEN WNSTS": ".WDBBK",
    "ADR REG TYPE": ".ADDR", "R DST": "SOB", "FKBLK": ".FORK", "TBK HI LO": ".TIMIO",
    "TBK": ".CTIMIO",
}
SIGNATURES = {
    **{macro: form.split() + ["CODE"] for form, all in AREA_FORMS.items() for macro in all.split()},
    **{macro: form.split() for form, all in OTHER_FORMS.items() for macro in all.split()},
}
VERSION_1_CHANNELS = (".CLOSE .WAIT .DELETE .LOOKUP .ENTER .RENAME .REOPEN .SAVESTATUS .READ .READC "
                      ".READW .WRITE .WRITC .WRITW").split()

GIVEN = ["#3", "#FIVE", "#ZERO", "#FIVE+2", "#FIVE&3", "#HERE", "#THERE", "HERE", "THERE", "R0", "R1",
         "%0", "@R2", "(R3)+", "-(SP)", "4(R5)", "@#HERE", "@THERE", "@2(SP)"]
OPERANDS = GIVEN + ["#0"] * 5 + [""] * 7
NUMBERS = ["0", "1", "FIVE", "FIVE+1", "7"]
CHOICES = {
    "CODE": ["", "", "SET", "NOSET"], "LINK": ["", "L"], "TYPE": ["", "GLOBAL"], "PIC": ["", "PIC"],
    "DEVSPC": GIVEN, "OUTSPC": GIVEN, "PRIO": NUMBERS, "NAME": ["", "A", "ABCD", "ABCDEF"],
    "ADR": ["#HERE", "#THERE+2"], "REG": ["R0", "R5", "@R1", "(R4)", "@SP"], "R": ["R1", "HERE"],
    "DST": ["."], "FKBLK": ["HERE"], "TBK": ["HERE"], "HI": NUMBERS, "LO": NUMBERS,
    **{name: NUMBERS + [""] for name in SIGNATURES[".WDBBK"] + ["RGSIZ", "RGSTA"]}, "BASE": NUMBERS,
}
SPECIAL = {(".GTJB", "JOBBLK"): OPERANDS + ["ME"] * 5, (".QSET", "ADDR"): GIVEN + ["#0"],
           (".ADDR", "TYPE"): ["", "ADD", "PUSH"]}
FIXED_CALLS = [".SYNCH HERE,PIC", ".SYNCH ,PIC", ".ADDR #HERE,-(SP)", ".ADDR #HERE,-(SP),PUSH",
               ".ASSUME FIVE GT 2", ".BR .", ".REGDEF", ".QELDF\n.WORD Q.CSW,Q$UNIT,Q$PAR,Q.ELGH",
               ".QELDF\n.WORD Q$LINK,Q.BLKN,Q$FUNC,Q.JNUM,Q$BUFF,Q.WCNT,Q$COMP,Q.PAR,MMG$T",
               ".RDBDF\n.WORD R.GLGH,RS.GBL", ".WDBDF\n.WORD W.NSTS,WS.MAP"]
DEFINITIONS = "THERE==2470\n$FKPTR==2472\n$TIMIT==2474\n.END\n"


def make_call(rng: random.Random, macro: str, version: str) -> str:
    """Some arguments by position, and the rest by keyword in any order."""
    names = SIGNATURES[macro]
    choices = [SPECIAL.get((macro, name), CHOICES.get(name, OPERANDS)) for name in names]
    values = [rng.choice(texts) for texts in choices]
    if version == "..V1.." and macro in VERSION_1_CHANNELS:
        values[0] = rng.choice(NUMBERS)
    split = rng.choice([len(names), rng.randint(0, len(names))])
    keywords = [f"{name}={value}" for name, value in zip(names[split:], values[split:]) if value]
    rng.shuffle(keywords)
    return f"{macro} {','.join(values[:split] + keywords)}".rstrip(",")


def make_module(calls: list[str], version: str, radix: int) -> str:
    macros = sorted({call.split()[0] for call in calls})
    lines = [f".MCALL {macro}" for macro in [version, *macros]]
    lines += [version, "FIVE=5", "ZERO=0", "HERE:", f".RADIX {radix}"]
    for index, call in enumerate(calls):
        lines += [f".=HERE+^O{index * SLOT:o}", call]
    return "\n".join([*lines, f".=HERE+^O{len(calls) * SLOT:o}", ".WORD 1", ".END", ""])


def differences(tools: Path, rt11: Path, calls: list[str], source: str) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def run(*command: str | Path) -> None:
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
            if done.returncode:
                sys.exit(f"{command[0]} failed:\n{done.stdout[-2000:]}{done.stderr[:2000]}")

        def link(module: str) -> bytes:
            run(tools / "ff-link", "-o", "code.raw", module, "defs.o11")
            return (folder / "code.raw").read_bytes()

        (folder / "calls.mac").write_text(source)
        (folder / "defs.mac").write_text(DEFINITIONS)
        run(tools / "ff-as", "defs.mac")
        run(tools / "ff-as", "calls.mac")
        run(rt11, "--put", "calls.mac", "--get", "CALLS.OBJ", "--out", ".", "MACRO CALLS")
        ours, theirs = link("calls.o11"), link("CALLS.OBJ")
    for index, call in enumerate(calls):
        slot = slice(index * SLOT, (index + 1) * SLOT)
        if ours[slot] != theirs[slot]:
            yield call


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tools", type=Path, help="the folder of ff-as and ff-link")
    parser.add_argument("rt11", type=Path, metavar="RT11")
    parser.add_argument("--modules", type=int, default=6, help=f"of {CALLS_PER_MODULE} calls each")
    args = parser.parse_args()
    total = wrong = 0
    for seed in range(args.modules):
        rng = random.Random(seed)
        version, radix = [".MACS", "..V1..", "..V2.."][seed % 3], [8, 10][seed // 3 % 2]
        macros = list(SIGNATURES)
        calls = [make_call(rng, macros[i % len(macros)], version) for i in range(CALLS_PER_MODULE)]
        calls += FIXED_CALLS
        total += len(calls)
        source = make_module(calls, version, radix)
        for call in differences(args.tools.resolve(), args.rt11.resolve(), calls, source):
            print(f"differs after {version} in radix {radix}: {call}")
            wrong += 1
    print(f"system macros: {total - wrong} of {total} calls give DEC's code")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
