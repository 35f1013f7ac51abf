"""The calls into Rust."""

from typing import Any as _Any

_host_append: _Any
_host_canvas: _Any
_host_card: _Any
_host_check_rows: _Any
_host_draw_circle: _Any
_host_columns: _Any
_host_compute: _Any
_host_date: _Any
_host_declare: _Any
_host_dialog: _Any
_host_draw_text: _Any
_host_enter: _Any
_host_enter_block: _Any
_host_enter_row: _Any
_host_expander: _Any
_host_failed: _Any
_host_form: _Any
_host_grid: _Any
_host_identify: _Any
_host_is_under_press: _Any
_host_keep: _Any
_host_keep_rows: _Any
_host_leave: _Any
_host_leave_block: _Any
_host_leave_row: _Any
_host_draw_line: _Any
_host_metric: _Any
_host_multiselect: _Any
_host_page: _Any
_host_draw_path: _Any
_host_pick: _Any
_host_radio: _Any
_host_read: _Any
_host_draw_rect: _Any
_host_refuse: _Any
_host_require: _Any
_host_select: _Any
_host_selection: _Any
_host_sidebar: _Any
_host_stored: _Any
_host_table: _Any
_host_tabs: _Any
_host_time: _Any
_host_wrote: _Any
