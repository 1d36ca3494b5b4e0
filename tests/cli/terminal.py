"""A real terminal for the command: a pseudo-terminal that is its controlling one."""

import fcntl
import os
import pty
import select
import termios


class Terminal:
    def __init__(self, ostend, *args):
        self.master, slave = pty.openpty()
        self.process = ostend.start(
            *args,
            stdin=slave,
            stderr=slave,
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )
        os.close(slave)
        self.unread = b""

    def expect(self, text):
        """Waits for the text, and returns the screen up to it."""
        while text.encode() not in self.unread:
            assert select.select([self.master], [], [], 60)[0], self.unread
            self.unread += os.read(self.master, 4096)
        before, _, self.unread = self.unread.partition(text.encode())
        return before.decode()

    def type(self, keys):
        os.write(self.master, keys.encode())

    def finish(self):
        """The exit code and standard output."""
        output, _ = self.process.communicate(timeout=60)
        os.close(self.master)
        return self.process.returncode, output
