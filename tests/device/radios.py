"""Run on the emulated board: two Bluetooth controllers in range of each other, from BlueZ's btvirt.

Debian's arm64 kernel has no virtual controller, so each is attached as a serial one, as a Pi's own is.
"""

import fcntl
import os
import select
import socket
import struct
import tty

N_HCI, HCIUARTSETPROTO, H4 = 15, 0x400455C8, 0

other_end = {}
for _ in range(2):
    controller = socket.socket(socket.AF_UNIX)
    controller.connect("/tmp/bt-server-bredr")
    wire, port = os.openpty()
    tty.setraw(port)
    fcntl.ioctl(port, tty.TIOCSETD, struct.pack("i", N_HCI))
    fcntl.ioctl(port, HCIUARTSETPROTO, H4)
    other_end |= {wire: (radio := controller.detach()), radio: wire}
while True:
    for end in select.select(other_end, [], [])[0]:
        os.write(other_end[end], os.read(end, 4096))
