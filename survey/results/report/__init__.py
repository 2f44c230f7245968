"""The report: the same tables and figures in the admin and in report.html."""
