"""For the pages: running the library's work on a thread, and knowing a result by its content."""

from mfd_core.errors import collecting_caveats
from mfd_core.runtime.compiled import compiling, compiling_in_words
from mfd_core.runtime.digest import digest_of, key_of
from mfd_core.runtime.extras import command_in
from mfd_core.runtime.work import Progress, Work
