@echo off
rem Hosts a night of Loba on Windows. Only a Python that is new enough answers 42: `python` may be a link to the Store.
setlocal
set "PYTHON=py -3"
%PYTHON% -c "import sys; sys.exit(42 * (sys.version_info >= (3, 11)))" >nul 2>nul
if %errorlevel%==42 goto host
set "PYTHON=python"
%PYTHON% -c "import sys; sys.exit(42 * (sys.version_info >= (3, 11)))" >nul 2>nul
if %errorlevel%==42 goto host
echo Loba needs Python 3.11 or newer: get it at https://www.python.org/downloads/ and then open this again.
goto failed

:host
if not exist "%~dp0..\run.py" goto zipped
%PYTHON% "%~dp0..\run.py" host %*
if %errorlevel%==0 exit /b 0
goto failed

:zipped
echo Extract the whole Loba folder from its zip file, and open this from there.

:failed
pause
exit /b 1
