@extends('layout')
@section('title', 'Account')
@section('content')
<dl>
    <dt>User</dt><dd>{{ auth()->user()->name }}</dd>
    <dt>Remembered</dt><dd>{{ $remembered }}</dd>
    <dt>In the database</dt><dd>{{ $row->name }}</dd>
    <dt>Mark</dt><dd>{{ request('mark') }}</dd>
    <dt>From the query</dt><dd>{{ $row->mark }}</dd>
    <dt>From the call</dt><dd>{{ $called }}</dd>
    <dt>Visits</dt><dd>{{ $visits }}</dd>
</dl>
@endsection
