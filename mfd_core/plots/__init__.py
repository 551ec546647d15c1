"""Functions from results to Plotly figures. The names in `__init__.pyi` are public.

They are imported on first use. Otherwise two threads that begin with different modules of this
package, as when a link opens a starting server, would each find the other's half imported.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
