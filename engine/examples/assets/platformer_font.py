"""Writes the platformer's font, in BMFont's format."""

from pathlib import Path

from sheet import CLEAR, png

# Each entry is a character and then its rows. A row is five pixels, as one digit in base 32.
GLYPHS = r"""
Aehhvhhh Buhhuhhu Cehggghe Duhhhhhu Evgguggv Fvgguggg Gehgnhhf Hhhhvhhh Ie44444e J1111hhe Khikokih Lggggggv Mhrllhhh
Nhpljhhh Oehhhhhe Puhhuggg Qehhhlid Ruhhukih Sfgge11u Tv444444 Uhhhhhhe Vhhhhha4 Whhhllrh Xhha4ahh Yhha4444 Zv1248gv
a00e1fhf bgguhhhu c00fgggf d11fhhhf e00ehvge f68u8888 g00fhhhf1e hgguhhhh i4044444 j2022222ic kggikoki l8888884
m00qllll n00uhhhh o00ehhhe p00uhhhugg q00fhhhf11 r00mpggg s00fge1u t88u8886 u00hhhhf v00hhha4 w00hhlla x00ha4ah
y00hhhhf1e z00v248v 0ehjlphe 14c4444v 2eh1248v 3u11e11u 426aiv22 5vgu11he 668guhhe 7v124888 8ehhehhe 9ehhf12c
.0000004 ,00000448 :0040040 ;00400448 !4444404 ?eh12404 -000e +044v44 =00v0v /11248gg \gg84211 '44 "aa `84
(2488842 )8422248 [e88888e ]e22222e <248g842 >8421248 _0000000v #aavavaa %pq248bj *04lel4 &cik8lid
"""


def columns(glyph: str) -> list[set[int]]:
    """The rows that are set in each column, without the empty columns at its sides."""
    every = [{y for y, row in enumerate(glyph[1:]) if int(row, 32) & 16 >> x} for x in range(5)]
    used = [x for x, column in enumerate(every) if column]
    return every[used[0] : used[-1] + 1]


def make(folder: Path) -> None:
    strip: list[set[int]] = []
    chars = ["char id=32 x=0 y=0 width=0 height=0 xoffset=0 yoffset=0 xadvance=4 page=0"]
    for glyph in GLYPHS.split():
        width = len(columns(glyph))
        place = f"x={len(strip)} y=0 width={width} height=9 xoffset=0 yoffset=0"
        chars.append(f"char id={ord(glyph[0])} {place} xadvance={width + 1} page=0")
        strip += [*columns(glyph), set()]
    common = f"common lineHeight=10 base=7 scaleW={len(strip)} scaleH=9 pages=1"
    lines = ['info face="Foxtrot" size=8 unicode=1', common, 'page id=0 file="font.png"', f"chars count={len(chars)}"]
    (folder / "font.fnt").write_text("\n".join(lines + chars) + "\n")
    (folder / "font.png").write_bytes(png(len(strip), 9, lambda x, y: "ffffffff" if y in strip[x] else CLEAR))


if __name__ == "__main__":
    make(Path(__file__).parent.parent / "platformer/assets")
