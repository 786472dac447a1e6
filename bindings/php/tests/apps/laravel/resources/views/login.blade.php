@extends('layout')
@section('title', 'Log in')
@section('content')
<form method="post" action="/login">
    @csrf
    <label>Name <input name="name"></label>
    <label>Password <input name="password" type="password"></label>
    <button>Log in</button>
</form>
@endsection
