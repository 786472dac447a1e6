<!DOCTYPE html>
<html lang="en">
<title>@yield('title')</title>
<h1>@yield('title')</h1>
@yield('content')
</html>
