"""The pixels and the mouse of an X screen, as a person in front of it has them."""

import ctypes
from collections.abc import Sequence
from ctypes import c_char_p, c_int, c_ulong, c_void_p

ALL_PLANES, Z_PIXMAP, LEFT_BUTTON = 0xFFFFFFFF, 2, 1


class Screen:
    def __init__(self, display: str) -> None:
        self.x11, self.xtest = ctypes.CDLL("libX11.so.6"), ctypes.CDLL("libXtst.so.6")
        self.x11.XOpenDisplay.restype = self.x11.XGetImage.restype = c_void_p
        self.x11.XDefaultRootWindow.restype = self.x11.XGetPixel.restype = c_ulong
        self.connection = c_void_p(self.x11.XOpenDisplay(c_char_p(display.encode())))
        self.root = c_ulong(self.x11.XDefaultRootWindow(self.connection))

    def close(self) -> None:
        self.x11.XCloseDisplay(self.connection)

    def reds(self, columns: Sequence[int], row: int) -> list[int]:
        area = (0, row, max(columns) + 1, 1)
        image = c_void_p(self.x11.XGetImage(self.connection, self.root, *area, c_ulong(ALL_PLANES), Z_PIXMAP))
        reds = [self.x11.XGetPixel(image, column, 0) >> 16 & 255 for column in columns]
        self.x11.XDestroyImage(image)
        return reds

    def move(self, x: int, y: int) -> None:
        self.xtest.XTestFakeMotionEvent(self.connection, c_int(-1), x, y, c_ulong(0))
        self.x11.XSync(self.connection, 0)

    def click(self, columns: Sequence[int], row: int) -> list[int]:
        """Returns those pixels' reds as the button went down. Nothing can draw in between."""
        self.x11.XGrabServer(self.connection)
        self.xtest.XTestFakeButtonEvent(self.connection, LEFT_BUTTON, True, c_ulong(0))
        reds = self.reds(columns, row)
        self.x11.XUngrabServer(self.connection)
        self.xtest.XTestFakeButtonEvent(self.connection, LEFT_BUTTON, False, c_ulong(0))
        self.x11.XSync(self.connection, 0)
        return reds
